"""Keeps the tests away from the user's saved tunings, and some of them from the user's GPU."""

import os
import shutil

import pytest


@pytest.fixture(autouse=True)
def tuning_store(tmp_path_factory, monkeypatch):
    store = tmp_path_factory.mktemp("cache") / "tuning"
    monkeypatch.setenv("CLKIT_TUNING_DIR", str(store))
    return store


@pytest.fixture
def pocl_vendors(tmp_path_factory, monkeypatch):
    """For a test that sets PoCL's variables, needs a slow device, or hangs or crashes a kernel."""
    vendors = tmp_path_factory.mktemp("vendors")
    shutil.copy(os.environ.get("POCL_ICD", "/etc/OpenCL/vendors/pocl.icd"), vendors)
    monkeypatch.setenv("OCL_ICD_VENDORS", f"{vendors}/")
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)
    monkeypatch.delenv("CLKIT_DEVICE", raising=False)
    return vendors
