"""scripts/bootstrap on pretend machines, whose PATH holds only stand-ins that log their calls."""

import shutil
import subprocess
from pathlib import Path

import pytest

BOOTSTRAP = Path(__file__).resolve().parents[2] / "scripts/bootstrap"


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "log"
        self.log.touch()
        for name in ("bin", "scripts"):
            (folder / name).mkdir()
        for tool in ("cat", "dirname", "env", "getconf", "grep"):
            (folder / "bin" / tool).symlink_to(shutil.which(tool))
        shutil.copy(BOOTSTRAP, folder / "scripts")
        self.fake("bin/id", "echo 0")
        self.logging("bin/make")
        self.logging("scripts/demo")

    def fake(self, path, body):
        (self.folder / path).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / path).chmod(0o755)

    def logging(self, path, then=""):
        self.fake(path, f'echo {Path(path).name} "$@" >>"{self.log}"\n{then}')

    def debian(self, lacking="nothing"):
        self.fake("bin/dpkg-query", f"case $4 in {lacking}) exit 1;; *) echo installed;; esac")
        self.logging("bin/apt-get")

    def bootstrap(self, *words):
        done = subprocess.run(
            [self.folder / "scripts/bootstrap", *words],
            env={"PATH": str(self.folder / "bin")},
            capture_output=True,
            text=True,
            check=False,
        )
        done.calls = [line.split() for line in self.log.read_text().splitlines()]
        done.programs = [call[0] for call in done.calls]
        return done


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_complete_machine_is_left_alone(machine):
    machine.debian()
    done = machine.bootstrap("test")
    assert done.returncode == 0
    assert done.programs == ["make", "demo", "make"]
    assert done.calls[-1][-1] == "test"


def test_only_what_the_demo_lacks_is_installed_and_named(machine):
    machine.debian(lacking="libcsv-dev|pocl-opencl-icd|oclgrind")
    done = machine.bootstrap("demo")
    assert "Installing with apt-get: pocl-opencl-icd libcsv-dev\n" in done.stdout
    assert done.programs == ["apt-get", "apt-get", "make", "demo"]
    assert done.calls[1][-2:] == ["pocl-opencl-icd", "libcsv-dev"]


def test_an_ordinary_user_installs_through_sudo(machine):
    machine.debian(lacking="check")
    machine.fake("bin/id", "echo 1000")
    refused = machine.bootstrap("test")
    assert (refused.returncode, refused.programs) == (1, [])
    assert "As root, run: apt-get install check" in refused.stderr
    machine.logging("bin/sudo", then='"$@"')
    assert machine.bootstrap("test").programs[:4] == ["sudo", "apt-get", "sudo", "apt-get"]


def test_another_system_is_told_the_packages(machine):
    done = machine.bootstrap("demo")
    assert "pocl-opencl-icd" in done.stderr
    assert done.programs == ["make", "demo"]


def test_a_failed_step_stops_the_rest(machine):
    machine.debian()
    machine.logging("scripts/demo", then="exit 1")
    done = machine.bootstrap("test")
    assert (done.returncode, done.programs) == (1, ["make", "demo"])


@pytest.mark.parametrize("words", [[], ["tests"], ["demo", "test"]])
def test_a_wrong_command_shows_the_usage(machine, words):
    done = machine.bootstrap(*words)
    assert (done.returncode, done.programs) == (2, [])
    assert "demo|test|" in done.stderr
