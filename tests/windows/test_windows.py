"""What differs on Windows. scripts/test-windows runs this, and `clkit` is clkit.exe under Wine."""

import contextlib
import getpass
import io
import json
import os
import pty
import re
import select
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import counting
import manual
import numpy as np
import pytest
import wine
from faulty import HANG, RANDOM, leftovers, spoil, wait_until, workers_in
from program import ROOT, Clkit

UNPACKED = Path(os.environ["CLKIT_UNPACKED"])
NO_LOADER = {"WINEDLLOVERRIDES": "opencl=d"}
TWICE = "kernel void twice(global int *x) { x[get_global_id(0)] *= FACTOR; }\n"


@pytest.fixture
def clkit(tmp_path):
    folder = tmp_path / "José's 作业"
    folder.mkdir()
    return Clkit(folder)


def spelled(path):
    return "Z:" + str(path).replace("/", "\\")


def lay_out(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(contents, newline="\r\n")


def test_every_method_agrees_with_its_reference(clkit):
    assert re.search(r"\b[1-9]\d* passed", clkit("check", "--quick").stdout)


@pytest.mark.parametrize("name", ["clkit.exe", "libclkit-1.dll"])
def test_nothing_has_to_be_installed(name):
    listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", UNPACKED / name])
    needed = set(re.findall(r"dll name: (.*)\.dll", listing.decode().lower()))
    assert {"kernel32"} <= needed <= {"kernel32", "msvcrt", "advapi32", "cfgmgr32", "setupapi"}


def test_no_other_file_asks_for_the_system():
    sources = [*(ROOT / "src").rglob("*.[ch]*"), *(ROOT / "include").rglob("*.h")]
    asking = re.compile(r"_WIN32|_WIN64|__MINGW|<windows\.h>")
    assert {path.name for path in sources if asking.search(path.read_text())} == {"handles.h"}


def test_a_program_links_the_library(clkit):
    listing = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", UNPACKED / "libclkit-1.dll"], text=True
    )
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.MULTILINE)
    assert "clkit_job_run" in exported
    assert [name for name in exported if not name.startswith("clkit_")] == []
    compiling = shlex.split("examples/saxpy.c -Iinclude -Llib -lclkit -Wall -Werror -o saxpy.exe")
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", *compiling], cwd=UNPACKED, check=True)
    assert Clkit(clkit.folder, "wine")(UNPACKED / "saxpy.exe").stdout == "2.5 4.5\n4.5 8.5\n"


@pytest.mark.parametrize("words", [["devices"], ["nqueens", 8], ["random", 4, "--timeout", 9]])
def test_without_a_driver_it_says_what_to_install(clkit, words):
    said = clkit(*words, status=3, env=NO_LOADER).stderr
    assert "no OpenCL driver is installed" in said
    assert "graphics driver" in said
    assert "apt" not in said


def test_without_a_driver_the_labs_can_be_copied(clkit):
    clkit("labs", spelled(clkit.folder / "é/a b"), env=NO_LOADER)
    clkit("labs", "one\\two/three\\", env=NO_LOADER)
    for folder in ("é/a b", "one/two/three"):
        assert (clkit.folder / folder / "pi.cl").read_bytes() == (
            ROOT / "cl/labs/pi.cl"
        ).read_bytes()


def test_the_doctor_checks_the_device(clkit):
    said = clkit("doctor").stdout
    assert "Windows build" in said
    assert "Portable Computing Language" in said


def test_what_is_left_out_says_so(clkit):
    assert "only on Linux" in clkit("trace", "a.exe", status=3).stderr


def test_paths_may_have_drives_backslashes_spaces_and_accents(clkit):
    files = {
        "new é/twice.cl": '#include "parts/factor.h"\n' + TWICE,
        "new é/parts/factor.h": "#define FACTOR 2\n",
        "new é/in 数.csv": "1\n2\n3\n4\n",
        "new é/go.clkit": "twice.cl 'x=@in 数.csv' -G 4 -L 4\n",
    }
    lay_out(clkit.folder, files)
    there = spelled(clkit.folder / "new é")
    saving = ("--save", f"x={there}\\out ü.npy")
    values = (f"x=@{there}\\in 数.csv", "-G", 4, "-L", 4, "--kernel", "twice.cl:twice")
    for words in ([f"{there}\\twice.cl", *values], ["--script", "new é\\go.clkit"]):
        clkit("run", *words, *saving)
        assert np.load(clkit.folder / "new é/out ü.npy").ravel().tolist() == [2, 4, 6, 8]
    lay_out(clkit.folder, {"new é/parts/factor.h": "\n#error wrong\n"})
    said = clkit("run", "--script", "new é\\go.clkit", status=2).stderr
    assert "new é\\parts/factor.h:2" in said


def test_a_file_is_known_by_any_spelling(clkit):
    lay_out(clkit.folder, {"in.csv": "1,2\n", "k.cl": "#define FACTOR 2\n" + TWICE})
    clkit("colsum", "in.csv", "-o", spelled(clkit.folder / "IN.CSV"), status=2)
    assert (clkit.folder / "in.csv").read_text() == "1,2\n"
    saving = ("--save", "x=a.csv", "--save", "x=.\\A.csv")
    assert "one file" in clkit("run", "k.cl", "x=zeros:4", *saving, status=2).stderr
    assert "directory" in clkit("colsum", ".", status=2).stderr
    clkit("colsum", "in.csv", "-o", "NUL")
    assert sorted(path.name for path in clkit.folder.iterdir()) == ["in.csv", "k.cl"]


def test_a_file_that_was_read_can_be_replaced(clkit):
    lay_out(clkit.folder, {"k.cl": "#define FACTOR 2\n" + TWICE})
    np.save(clkit.folder / "x.npy", np.arange(1 << 20, dtype=np.int32))
    clkit("run", "k.cl", "x=@x.npy", "-L", 4, "--save", "x=x.npy")
    assert np.load(clkit.folder / "x.npy")[-1] == 2 * ((1 << 20) - 1)


def test_pipes_carry_every_byte(clkit):
    saved = io.BytesIO()
    np.save(saved, np.frombuffer(b"\r\n\x1a\n", np.uint8).reshape(1, 4))
    for worker in ((), ("--timeout", 60)):
        done = clkit("colsum", "-", *worker, stdin=saved.getvalue(), text=False)
        assert done.stdout == b"13 10 26 10\n"
    clkit("random", 9999, "-o", "all.bin")
    piped = clkit("random", 9999, "--format", "binary", text=False).stdout
    assert b"\n" in piped
    assert piped == (clkit.folder / "all.bin").read_bytes()


@pytest.mark.parametrize(
    ("name", "codec", "title"),
    [
        ("UTF-16", "utf-16", "é😀"),
        ("utf-16be", "utf-16-be", "é😀"),
        ("UTF-32", "utf-32", "é😀"),
        ("CP1252", "cp1252", "é€"),
        ("ISO-8859-2", "iso8859-2", "łó"),
        ("Shift_JIS", "shift_jis", "表数"),
    ],
)
def test_tables_are_decoded(clkit, name, codec, title):
    """The title is long enough for a character to span two blocks."""
    title = "a" + title * 20000
    (clkit.folder / "t.csv").write_bytes(f"{title},b\r\n1,2\r\n3,4\r\n".encode(codec))
    assert clkit.json("colsum", "t.csv", "--encoding", name)["result"]["names"] == [title, "b"]


def test_a_wrong_encoding_is_refused(clkit):
    (clkit.folder / "t.csv").write_bytes(b"a\0\x00\xd8b\0\n\0")
    said = clkit("colsum", "t.csv", "--encoding", "UTF-16", status=2).stderr
    assert "not valid UTF-16 at byte 3" in said
    assert "unknown" in clkit("colsum", "t.csv", "--encoding", "CP7", status=2).stderr


def test_a_count_holds_its_checkpoint_and_resumes_after_a_kill(clkit):
    path = clkit.folder / "é.ckpt"
    words = ["nqueens", 17, *counting.OFTEN]
    with counting.running([clkit.program, *words], path) as first:
        first.send_signal(signal.SIGSTOP)
        said = clkit(*words, "--checkpoint", "É.CKPT", status=2).stderr
        first.kill()
    assert "in use by a running count" in said
    with counting.running([clkit.program, *words], path) as second:
        second.send_signal(signal.SIGINT)
        assert second.wait(60) == 130
    assert 0 < counting.units_done(path) < counting.read(path)["units"]
    assert int(clkit(*words[:-2], "--checkpoint", "é.ckpt").stdout) == counting.SOLUTIONS[17]


def test_tunings_are_kept_among_the_users_application_data(clkit, monkeypatch):
    monkeypatch.delenv("CLKIT_TUNING_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    store = Path(
        os.environ["WINEPREFIX"], "drive_c/users", getpass.getuser(), "AppData/Local/clkit"
    )
    shutil.rmtree(store / "tuning", ignore_errors=True)
    job = ("random", 4096, "--method", "simple")
    clkit("sweep", *job, "-L", "2,4", "--budget", 0.1, "--save-tuning")
    (entry,) = store.glob("tuning/*/*.json")
    entry.write_text(json.dumps({**json.loads(entry.read_text()), "options": {"local": "4"}}))
    assert clkit.json(*job)["local"] == [4]


def test_a_reference_is_compiled_called_and_removed(clkit):
    serial = '#include <stdio.h>\nvoid f(int *x) { puts("called"); '
    serial += "for (int i = 0; i < N; i++) x[i] *= 2; }\n"
    lay_out(clkit.folder, {"k.cl": "#define FACTOR 2\n" + TWICE, "my ref é.c": serial})
    words = ["run", "k.cl", "x=range:1:4", "-G", 4, "-L", 4, "--verify", "--reference"]
    words.append(spelled(clkit.folder / "my ref é.c") + ":f")
    temporary = Path(os.environ["WINEPREFIX"]) / "drive_c/users"
    done = clkit(*words, "-D", "N=4")
    assert "verified" in done.stderr
    assert "called" in done.stdout + done.stderr
    assert "verified" not in clkit(*words, "-D", "N=3", status=1).stderr
    assert "access violation" in clkit(*words, "-D", "N=5", status=1).stderr
    assert "my ref é.c:2" in clkit(*words, "-D", "N=;;", status=2).stderr
    assert list(temporary.rglob("reference.*")) == []
    assert "docs/guides/windows.md" in clkit(*words, status=2, env={"CC": "none"}).stderr


class Console:
    """clkit in a console, which Wine makes of a terminal."""

    def __init__(self, clkit, *words):
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            os.chdir(clkit.folder)
            os.execv(clkit.program, [clkit.program, *map(str, words)])
        self.folder = clkit.folder
        self.shown = b""

    def shows(self, pattern):
        with contextlib.suppress(OSError):
            while select.select([self.terminal], [], [], 0)[0]:
                self.shown += os.read(self.terminal, 4096)
        by_wine = r"\x1b\[\?25[hl]|\r"
        return re.search(pattern, re.sub(by_wine, "", self.shown.decode(errors="replace")))

    def interrupt(self):
        """A console gives Ctrl-C to each of its processes."""
        for process in (*workers_in(self.folder), self.process):
            wine.interrupt(process)
        wait_until(lambda: self.shows("error"))
        return os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])


def test_a_console_shows_progress_and_takes_ctrl_c(clkit):
    console = Console(clkit, "nqueens", 21, "--checkpoint", "é.ckpt")
    wait_until(lambda: console.shows(r"\d%"))
    assert console.interrupt() == 130
    assert console.shows("1;31m")
    assert console.shows("é.ckpt")
    assert counting.units_done(clkit.folder / "é.ckpt") > 0


def test_ctrl_c_in_a_console_ends_a_hung_worker(clkit):
    spoil(clkit.folder, HANG)
    console = Console(clkit, *RANDOM, "-L", 4, "-o", "out.csv", "--timeout", 100)
    wait_until(lambda: list(clkit.folder.glob("*.part")))
    assert console.interrupt() == 130
    wait_until(lambda: leftovers(clkit.folder) == [])


def test_the_manuals_commands_suit_powershell(clkit):
    """Where all that is special there stands in single quotes, it splits words as sh does."""
    page = ROOT / "docs/guides/windows.md"
    script = "".join(manual.blocks(page, "powershell")).replace("`\n", "")
    lines = [line for line in script.splitlines() if line.startswith("clkit ")]
    assert len(lines) > 5
    clkit("labs", ".")
    for line in lines:
        assert not re.search(r"[@,^()$*\[\]{};\"]", re.sub("'[^']*'", "", line)), line
        words = shlex.split(line.replace("\\", "\\\\"))[1:]
        done = subprocess.run(
            [clkit.program, *words],
            cwd=clkit.folder,
            env={**os.environ, **NO_LOADER},
            capture_output=True,
            check=False,
        )
        assert done.returncode in (0, 3), (line, done.stderr)
