"""Keeps every test away from the tunings that the user has saved."""

import pytest


@pytest.fixture(autouse=True)
def tuning_store(tmp_path_factory, monkeypatch):
    store = tmp_path_factory.mktemp("cache") / "tuning"
    monkeypatch.setenv("CLKIT_TUNING_DIR", str(store))
    return store
