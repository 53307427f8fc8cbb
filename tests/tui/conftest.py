import pytest


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Random keys save files, which must not land in the checkout."""
    monkeypatch.chdir(tmp_path)
