"""Runs the commands and the C program that the manual shows for `clkit run` and the labs."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def run_session(clkit, session):
    """Each `$ command` must succeed and print what follows it; `...` stands for more digits."""
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", session, re.MULTILINE)
    assert steps
    for command, shown in steps:
        done = subprocess.run(
            ["sh", "-c", command.replace("clkit", shlex.quote(clkit.program), 1)],
            cwd=clkit.folder,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        assert re.fullmatch(re.escape(shown).replace(re.escape("..."), r"\d*"), done.stdout)


def name_of(session):
    return re.search(r"\w+\.cl", session).group()


@pytest.mark.parametrize("session", blocks("labs.md", "console"), ids=name_of)
def test_the_labs_print_what_their_page_shows(clkit, session):
    if "clkit labs" not in session:
        clkit("labs", ".")
    run_session(clkit, session)


@pytest.mark.parametrize("session", blocks("run.md", "console"), ids=name_of)
def test_the_examples_print_what_their_page_shows(clkit, session):
    for source in blocks("run.md", "c"):
        (clkit.folder / name_of(source)).write_text(source)
    run_session(clkit, session)


def test_the_c_example_compiles_and_counts_primes(clkit):
    (clkit.folder / "primes.c").write_text(blocks("c-api.md", "c")[0])
    (clkit.folder / "include").symlink_to(ROOT / "include")
    (clkit.folder / "build").symlink_to(ROOT / os.environ.get("CLKIT_BUILD", "build"))
    (clkit.folder / "cl").symlink_to(ROOT / "cl")
    build, run = blocks("c-api.md", "sh")[0].splitlines()
    strict = [*shlex.split(build), "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run(strict, cwd=clkit.folder, check=True)
    printed = subprocess.check_output(shlex.split(run), cwd=clkit.folder, text=True)
    assert printed.startswith("82025 primes in ")
