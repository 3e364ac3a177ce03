import pytest


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """The folder of installed mods: the test's own, and not there until the test makes it."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "voidhelm" / "mods"
