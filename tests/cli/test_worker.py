"""--timeout, --sanitize and crashes: what a worker process gives every workload."""

import json
import signal
import subprocess

import pytest
from faulty import CRASH, HANG, RANDOM, leftovers, spoil, wait_until, workers_in
from marks import on_oclgrind, on_pocl

# The simulator is preloaded, ahead of the address sanitizer of a test build.
SIMULATED = {"ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}


def test_a_worker_gives_the_same_output_and_json(clkit):
    words = ("colsum", "-", "--verify")
    table = "café,b\n1,2.5\n9007199254740993,4\n"
    here, there = (clkit.json(*words, *more, stdin=table) for more in ((), ("--timeout", "60")))
    assert there["seconds"]["reference"] > 0
    assert there["result"]["names"] == ["café", "b"]
    assert {**here, "seconds": 0} == {**there, "seconds": 0}
    words = ("random", "3x30000", "--explain")
    here, there = clkit(*words), clkit(*words, "--timeout", "1min")
    assert here.stdout == there.stdout
    assert here.stderr.split("compute  ")[0] == there.stderr.split("compute  ")[0]


@on_pocl
@pytest.mark.parametrize(
    ("fault", "limit", "words"), [(HANG, "0.5", "timed out after 0.5 s"), (CRASH, "60", "crashed")]
)
def test_a_fault_is_reported_and_leaves_nothing(clkit, fault, limit, words):
    spoil(clkit.folder, fault)
    (clkit.folder / "out.csv").write_text("old")
    done = clkit(*RANDOM, "-L", 4, "-o", "out.csv", "--timeout", limit, "--json", status=1)
    assert words in done.stderr
    assert words in json.loads(done.stdout)["error"]
    assert (clkit.folder / "out.csv").read_text() == "old"
    assert leftovers(clkit.folder) == []


@on_pocl
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_hung_worker_goes_with_its_caller(clkit, sent, status):
    spoil(clkit.folder, HANG)
    words = [clkit.program, *RANDOM, "-L", "4", "-o", "out.csv", "--timeout", "100"]
    with subprocess.Popen(words, cwd=clkit.folder, stderr=subprocess.DEVNULL) as caller:
        wait_until(lambda: list(clkit.folder.glob("*.part")))
        assert workers_in(clkit.folder)
        caller.send_signal(sent)
        assert caller.wait(20) == status
    wait_until(lambda: leftovers(clkit.folder) == [], seconds=20)
    assert not (clkit.folder / "out.csv").exists()


@on_oclgrind
def test_the_sanitizer_names_the_line_once_and_keeps_the_file_back(clkit):
    line = spoil(clkit.folder, "out[0] = get_global_id(0);")
    said = clkit(*RANDOM, "--sanitize", "-o", "out.csv", status=1, env=SIMULATED).stderr
    assert "data race at global memory, in kernel fill" in said
    assert f"kernels é/random/simple.cl:{line}: if (count) {{ out[0] =" in said
    assert said.count("data race") <= 3
    assert not (clkit.folder / "out.csv").exists()


@on_oclgrind
def test_the_sanitizer_spells_an_absolute_path_in_full(clkit):
    line = spoil(clkit.folder, "out[-1] = 0;")
    kernels = clkit.folder / RANDOM[-1]
    clkit.folder /= "elsewhere"
    clkit.folder.mkdir()
    said = clkit(*RANDOM[:-1], kernels, "--sanitize", status=1, env=SIMULATED).stderr
    assert f"\n{kernels}/random/simple.cl:{line}: Invalid write" in said


@on_oclgrind
def test_the_sanitizer_passes_a_sound_kernel(clkit):
    done = clkit("random", 64, "--sanitize", env={**SIMULATED, "CLKIT_DEVICE": "gpu"})
    assert "Oclgrind" in done.stderr
    assert done.stdout == clkit("random", 64).stdout


def test_mistakes_are_named(clkit):
    assert "install it" in clkit("random", 4, "--sanitize", status=3, env={"PATH": "/none"}).stderr
    for limit in ("0", "-1", "soon", "", "s"):
        assert "--timeout must be" in clkit("random", 4, "--timeout", limit, status=2).stderr
    assert "SHAPE" in clkit("random", "many", "--timeout", 9, status=2).stderr
    clkit("random", 4, "--timeout", 9, "--device", "no such thing", status=3)
