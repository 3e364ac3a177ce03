import pytest


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    """Each test has a saves folder of its own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("NOVA_CONFIG_ROOT", str(tmp_path / "config"))
    return tmp_path / "data" / "voidhelm" / "saves"
