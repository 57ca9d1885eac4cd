"""The `run` fixture, for programs of the plain and the sanitized build, on PoCL or Oclgrind."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PLAIN = ROOT / os.environ.get("CLKIT_BUILD", "build")
SANITIZED = ROOT / os.environ.get("CLKIT_SANITIZED_BUILD", "build/sanitized")


class Runner:
    def __init__(self, folder):
        self.folder = folder

    def _run(self, words, env=None):
        return subprocess.run(
            list(map(str, words)),
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )

    def plain(self, program, *words, env=None):
        return self._run([PLAIN / program, *words], env)

    def sanitized(self, program, *words):
        return self._run([SANITIZED / program, *words])

    def simulated(self, program, *words):
        """Oclgrind exits with 0 whatever it finds, so the result carries its `log`."""
        log = self.folder / "oclgrind.log"
        oclgrind = ["oclgrind", "--data-races", "--check-api", "--log", log]
        done = self._run([*oclgrind, PLAIN / program, *words])
        done.log = log.read_text()
        return done

    def write(self, files):
        for name, contents in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents.encode())


@pytest.fixture
def run(tmp_path):
    return Runner(tmp_path)
