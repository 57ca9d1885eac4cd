"""`clkit trace`: what it sees, and what it leaves alone."""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from marks import on_oclgrind
from program import ROOT, Clkit

HERE = Path(__file__).parent
# Without layers, ocl-icd behaves as CUDA's loader does.
AS_PRELOAD = ("env", "-u", "OPENCL_LAYERS")
AS_LAYER = ("env", "-u", "LD_PRELOAD")


def launches(report):
    return {
        (k["name"], *k["global"], *(k["local"] or [None])): k["launches"] for k in report["kernels"]
    }


def bumps(times, count=3):
    return {("bump", 1024, 16): count * times, ("bump", 1024, None): times}


@pytest.mark.parametrize("way", [(), AS_PRELOAD, AS_LAYER], ids=["both", "preload", "layer"])
def test_each_launch_and_transfer_is_seen_once(trace, subject, way):
    report = trace(*way, subject, "plain")
    assert report["stdout"] == "1031\n"
    assert launches(report) == bumps(1)
    assert [(t["direction"], t["count"], t["bytes"]) for t in report["transfers"]] == [
        ("to_device", 1, 4096),
        ("to_host", 1, 4096),
    ]
    timed = [each["seconds"] for each in report["kernels"] + report["transfers"]]
    assert all(
        0 < seconds < report["seconds"]["total"] for seconds in [*timed, report["seconds"]["build"]]
    )
    assert (report["format_version"], report["exit_status"]) == (1, 0)
    assert (report["errors"], report["leaks"]) == ([], {})
    assert "bump" in report["stderr"]


def test_a_plug_in_with_a_loader_of_its_own_is_seen(trace, compiled):
    """As PyOpenCL's is."""
    plug_in = compiled(HERE / "subject.c", "-shared", "-fPIC")
    call = f"from ctypes import *; CDLL('{plug_in}').main(2, (c_char_p * 2)(b'', b'plain'))"
    assert launches(trace(*AS_PRELOAD, sys.executable, "-c", call)) == bumps(1)


def test_the_newest_loaders_can_start_the_layer(clkit):
    layer = ctypes.CDLL(str(Path(clkit.program).with_name("libclkit-trace.so")))
    count, hooks = ctypes.c_uint(), ctypes.POINTER(ctypes.c_void_p)()
    target = (ctypes.c_void_p * 4)()
    layer.clInitLayerWithProperties(4, target, ctypes.byref(count), ctypes.byref(hooks), None)
    assert (count.value, all(hooks[:4]), layer.clDeinitLayer()) == (4, True, 0)


def test_the_program_cannot_tell_that_it_is_profiled(trace, subject):
    untraced = subprocess.check_output([subject, "observe"], text=True)
    assert [line.split()[-1] for line in untraced.splitlines()] == ["-7", "0", "-7", "-7"]
    assert trace(subject, "observe")["stdout"] == untraced


def test_it_keeps_its_streams_status_and_signals(trace):
    script = 'cat; echo "$1" >&2; yes | head -1; exit 7'
    report = trace("sh", "-c", script, "sh", "--json", stdin="in\n", status=7)
    assert (report["stdout"], report["exit_status"]) == ("in\ny\n", 7)
    assert report["stderr"].startswith("--json\n\nTraced")
    assert "No OpenCL call was seen" in report["stderr"]


def test_threads_queues_and_devices(trace, subject):
    report = trace(subject, "threads", 500, env={"POCL_DEVICES": "pthread basic"})
    assert report["stdout"] == "2025\n" * 4
    assert len({kernel["device"] for kernel in report["kernels"]}) == 2
    counts = sorted((kernel["launches"], kernel["finished"]) for kernel in report["kernels"])
    assert counts == [(2, 2), (2, 2), (1000, 1000), (1000, 1000)]
    assert report["leaks"] == {}


def test_child_processes_add_up(trace, subject):
    report = trace("sh", "-c", '"$0" plain & "$0" plain; wait', subject)
    assert (report["processes"], launches(report)) == (2, bumps(2))


def test_a_forked_child_has_a_record_of_its_own(trace):
    script = """if True:
        import ctypes, os
        ask = lambda: ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, None)
        ask(); child = os.fork(); ask()
        os.waitpid(child, 0) if child else os._exit(0)"""
    report = trace(sys.executable, "-c", script)
    assert (report["processes"], [error["count"] for error in report["errors"]]) == (2, [3])


def test_launches_behind_a_user_event_are_not_waited_for(trace, subject):
    (kernel,) = trace(subject, "gated", 200)["kernels"]
    assert (kernel["launches"], kernel["finished"]) == (200, 200)


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL])
def test_a_crash_loses_nothing(trace, subject, number):
    report = trace(subject, "crash", int(number), status=128 + number)
    assert (report["signal"], launches(report)) == (number, bumps(1, number))
    assert all(kernel["seconds"] > 0 for kernel in report["kernels"])


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_an_interrupted_program_gets_its_report(clkit, subject, send, number):
    (clkit.folder / "temporary").mkdir()
    with subprocess.Popen(
        [clkit.program, "trace", "-o", "r.json", "--", subject, "hang"],
        cwd=clkit.folder,
        env={**os.environ, "TMPDIR": "temporary"},
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as running:
        running.stdout.readline()
        send(running.pid, number)
        assert running.wait(60) == 128 + number
    assert launches(json.loads((clkit.folder / "r.json").read_text())) == bumps(1)
    assert not list((clkit.folder / "temporary").iterdir())


def test_failures_are_explained(trace, subject, clkit):
    report = trace(subject, "mistakes", options=["-o", "r.html"])
    expected = [
        ("ARG_SIZE", "argument 1 (by) has the type int, which takes 4 bytes"),
        ("ARG_INDEX", "there is no argument 2: the kernel has 2"),
        ("KERNEL_ARGS", "argument 1 (by) was never set"),
        ("WORK_GROUP_SIZE", "G=1000 is not a multiple of L=64, and every group must be full"),
        ("WORK_GROUP_SIZE", "L=1048576 is over 4096 work-items"),
        ("KERNEL_NAME", 'no kernel called "bmup": choose from bump, stray'),
        ("CL_INVALID_KERNEL", "its kernel is NULL"),
        ("VALUE", "4096 bytes from offset 4 go past the end of the buffer, which has 4096"),
        ("HOST_PTR", "flags=0x0, size=4096, host_ptr=(an address)"),
        ("BUILD_PROGRAM_FAILURE", "undeclared identifier 'missing'"),
    ]
    for error, (code, reason) in zip(report["errors"], expected, strict=True):
        assert error["code"].endswith(code)
        assert reason in error["reason"]
        assert reason in report["stderr"]
    assert report["errors"][0]["call"] == "clSetKernelArg"
    assert "never set" in (clkit.folder / "r.html").read_text()


def test_leaks_and_waste_are_named(trace, subject):
    report = trace(subject, "waste", 4)
    assert report["leaks"] == {"buffer": 1, "kernel": 1, "event": 1}
    remarks = "\n".join(report["remarks"])
    for remark in (
        "1 buffer, 1 kernel, 1 event",
        "built 5 times",
        "4 KiB was uploaded 4 times",
        "Moving data took longer",
    ):
        assert remark in remarks
    assert "L=1" not in remarks


@pytest.fixture(scope="module")
def on_gpu(compiled):
    """The words to put before a program."""
    as_gpu = compiled(HERE / "as_gpu.c", "-shared", "-fPIC", "-D_GNU_SOURCE")
    behind_the_recorder = f'LD_PRELOAD="$LD_PRELOAD:{as_gpu}" exec "$0" "$@"'
    return (*AS_PRELOAD, "sh", "-c", behind_the_recorder)


def test_l_of_1_is_named_on_a_gpu(trace, subject, on_gpu):
    assert "bump runs with L=1 on a GPU" in trace(*on_gpu, subject, "waste", 0)["stderr"]


def test_a_sample_stands_for_short_commands_that_a_gpu_repeats(trace, subject, on_gpu):
    report = trace(*on_gpu, subject, "steps", 3000)
    assert report["stdout"] == "6000\n"
    assert report["estimated"] == pytest.approx(2 * 2500 * 15 / 16, rel=0.05)
    (kernel,), reads = report["kernels"], report["transfers"][1]
    assert kernel["launches"] == kernel["finished"] == reads["count"] == reads["bytes"] / 4 == 3000
    assert [kernel["seconds"], reads["seconds"]] == pytest.approx([3000 * 10e-6] * 2, rel=1e-3)
    assert f"The times of {report['estimated']} repeated commands" in report["stderr"]


def test_the_sample_follows_launches_that_grow_long(trace, subject, on_gpu):
    """The program waits after each 1,000 launches, so the last 1,000 are queued as short ones."""
    report = trace("env", "LONG_AFTER=1000", *on_gpu, subject, "plain", 2000)
    assert report["estimated"] > 200
    assert report["kernels"][0]["seconds"] == pytest.approx(1000 * 2e-3, rel=0.1)


def test_an_untimed_launch_has_not_finished_before_a_wait(trace, subject, on_gpu):
    report = trace(*on_gpu, subject, "unwaited", 1100)
    assert (report["kernels"][0]["launches"], report["kernels"][0]["finished"]) == (1101, 1100)
    assert "ended before it saw bump finish" in report["stderr"]


@pytest.mark.parametrize("why", ["asked for", "some are long", "on a CPU"])
def test_each_command_is_timed(trace, subject, on_gpu, why):
    before, options = {
        "asked for": (on_gpu, ["--time-all"]),
        "some are long": (("env", "LONG_EVERY=499", *on_gpu), []),
        "on a CPU": ((), []),
    }[why]
    report = trace(*before, subject, "steps", 1500, options=options)
    assert report["kernels"][0]["finished"] == 1500
    assert report["estimated"] == 0
    assert "estimates" not in report["stderr"]


def test_the_timeline_in_both_forms(clkit, subject):
    clkit("trace", "-o", "r.html", "-o", "r.trace.json", "--", subject, "plain", 3, "<script>")
    page = (clkit.folder / "r.html").read_text()
    assert "<svg" in page
    assert "<title>bump" in page
    assert "<script>" not in page
    events = json.loads((clkit.folder / "r.trace.json").read_text())["traceEvents"]
    spans = sorted(
        (event for event in events if event["ph"] == "X"), key=lambda e: e["ts"] + e["dur"]
    )
    assert [span["cat"] for span in spans] == [
        "build",
        "to_device",
        *["kernel"] * 4,
        "to_host",
        "wait",
    ]


@on_oclgrind
def test_the_sanitizer_fails_only_a_faulty_program(trace, subject):
    report = trace(subject, "plain", options=["--sanitize"])
    assert (report["stdout"], report["sanitizer"], report["remarks"]) == ("1031\n", None, [])
    report = trace(subject, "stray", options=["--sanitize"], status=1)
    assert "Invalid write of size 4 at global memory, in kernel stray" in report["stderr"]
    assert report["exit_status"] == 0
    assert "has checked nothing" in trace("true", options=["--sanitize"])["stderr"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs a program"),
        (["--", "./absent"], "cannot start ./absent"),
        (["--", "data.json"], "write ./data.json"),
        (["-o", "r.pdf", "--", "touch", "ran"], "must end in .html"),
        (["-o", "no/r.html", "--", "touch", "ran"], "no/r.html"),
        (["-o", "data.json", "--", "touch", "ran", "./data.json"], "would replace"),
        (["--capture", "k", "--", "touch", "ran"], "go together"),
        (["--capture", "k:0", "--into", "d", "--", "touch", "ran"], "launch of --capture"),
        (["--capture", "k", "--into", "data.json/d", "--", "touch", "ran"], "--into"),
    ],
)
def test_bad_words_are_refused_before_the_program_runs(clkit, words, message):
    (clkit.folder / "data.json").write_text("mine")
    assert message in clkit("trace", *words, status=2).stderr
    assert [path.name for path in clkit.folder.iterdir()] == ["data.json"]
    assert (clkit.folder / "data.json").read_text() == "mine"


def test_an_installed_tree_may_have_a_space_in_its_path(clkit, subject):
    prefix = clkit.folder / "my tools"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib/clkit").mkdir(parents=True)
    moved = Clkit(clkit.folder, shutil.copy(clkit.program, prefix / "bin"))
    assert "libclkit-trace.so is missing" in moved("trace", "--", "true", status=1).stderr
    shutil.copy(Path(clkit.program).with_name("libclkit-trace.so"), prefix / "lib/clkit")
    assert "bump" in moved("trace", "--", *AS_PRELOAD, subject, "plain").stderr


@pytest.mark.slow
def test_a_program_with_address_sanitizer_starts(trace, compiled):
    program = compiled(HERE / "subject.c", "-fsanitize=address")
    assert launches(trace(program, "plain", env={"ASAN_OPTIONS": "detect_leaks=0"})) == bumps(1)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_launches(trace, subject):
    trace(subject, "plain")  # Compiling takes memory, but only the first time.
    few, many = (trace(subject, "memory", count) for count in (70_000, 500_000))
    assert launches(many) == bumps(1, 500_000)
    kibibytes = [int(report["stdout"].split()[1]) for report in (few, many)]
    assert kibibytes[1] - kibibytes[0] < 4096


@pytest.mark.slow
def test_sizes_without_end_are_still_counted(trace, subject):
    kernels = trace(subject, "sizes", 4500)["kernels"]
    assert sum(kernel["launches"] for kernel in kernels) == 4500
    assert [kernel["launches"] for kernel in kernels if kernel["global"] is None] == [4500 - 4096]


@pytest.mark.slow
def test_the_lab_has_three_mistakes_and_no_more(trace, compiled, clkit):
    source = (ROOT / "cl/labs/host.c").read_text()
    report = trace(compiled(ROOT / "cl/labs/host.c"))
    assert report["stdout"] == "wrong\n"
    assert [error["code"] for error in report["errors"]] == [
        "CL_INVALID_ARG_SIZE",
        "CL_INVALID_WORK_GROUP_SIZE",
    ]
    assert report["leaks"] == {"buffer": 50}
    (upload,) = (line for line in source.splitlines(keepends=True) if "cl_mem device_x" in line)
    for old, new in [
        ("size_t n =", "int n ="),
        ("global = N", "global = 10048"),
        (upload, ""),
        ("    size_t local", upload + "size_t local"),
        ("    clReleaseKernel", "clReleaseMemObject(device_x); clReleaseKernel"),
    ]:
        source = source.replace(old, new)
    (clkit.folder / "mended.c").write_text(source)
    report = trace(compiled(clkit.folder / "mended.c"))
    assert (report["stdout"], report["errors"], report["leaks"]) == ("right\n", [], {})
