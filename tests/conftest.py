from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "nova"


@pytest.fixture(scope="session")
def corpus():
    """The folder of Nova Protocol's own scenario files, which are read in place."""
    if not CORPUS.is_dir():
        pytest.skip(f"Nova Protocol's scenario files are not at {CORPUS}")
    return CORPUS


@pytest.fixture(scope="session", autouse=True)
def empty_profile(tmp_path_factory):
    """No test reads or writes the developer's own settings, saves or mods."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NOVA_CONFIG_ROOT", str(tmp_path_factory.mktemp("settings")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.delenv("NOVA_SEED", raising=False)
        yield
