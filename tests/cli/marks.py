"""Marks for the tests that cannot use whichever device is being tested."""

import shutil

import pytest

on_pocl = pytest.mark.usefixtures("pocl_vendors")
on_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="needs Oclgrind")
