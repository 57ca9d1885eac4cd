"""What the benchmark scripts share: running clkit, the device's bandwidth, and tables.

$CLKIT names the program (default: build/clkit).
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
GIB = 2**30


@dataclass(frozen=True)
class Device:
    """A device as clkit's JSON describes it."""

    name: str
    type: str
    platform: str
    driver: str

    def __str__(self) -> str:
        return f"{self.name} ({self.platform}, driver {self.driver})"


@dataclass(frozen=True)
class Timing:
    """Repeated runs of one command."""

    seconds: float  # The median of `seconds.compute`.
    spread: float  # The slowest less the fastest, over the median.
    report: dict[str, Any]  # The last run's JSON.


@dataclass(frozen=True)
class Bandwidth:
    """Bytes a second, each the best of several kernel shapes."""

    read: float
    write: float

    def __str__(self) -> str:
        return f"read {self.read / 1e9:.1f} GB/s, write {self.write / 1e9:.1f} GB/s"

    def floor_seconds(self, read: int = 0, written: int = 0) -> float:
        """The time that moving so many bytes takes at these rates."""
        return read / self.read + written / self.write


def cache_bytecode_in(folder: Path) -> None:
    """A peer whose Python is compiled anew in each process would seem up to a second slower."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")


def output_of(command: Sequence[str], stdin: str = "") -> str:
    """Runs a command, and ends the script with its message if it fails."""
    # An OpenCL loader in this process may have cut the real environment's list of drivers short.
    done = subprocess.run(
        command, input=stdin, env=os.environ, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr or done.stdout}")
    return done.stdout


@dataclass(frozen=True)
class Clkit:
    """The program on one device, which is chosen as by --device."""

    selector: str | None = None
    repeats: int = 5

    def run(self, *words: object) -> dict[str, Any]:
        """Runs a command once and returns its JSON."""
        program = os.environ.get("CLKIT") or str(HERE.parents[1] / "build" / "clkit")
        choice = ["--device", self.selector] if self.selector else []
        report: dict[str, Any] = json.loads(
            output_of([program, *map(str, words), *choice, "--json"])
        )
        return report

    def time(self, *words: object) -> Timing:
        """Runs a command `repeats` times, each in a new process."""
        return self.time_in_turn(words)[0]

    def time_in_turn(self, *commands: Sequence[object]) -> list[Timing]:
        """Alternates between commands, so that a machine's drift touches them all alike."""
        rounds = [[self.run(*words) for words in commands] for _ in range(self.repeats)]
        return [timing_of(reports) for reports in zip(*rounds, strict=True)]


def timing_of(reports: Sequence[dict[str, Any]]) -> Timing:
    seconds = [report["seconds"]["compute"] for report in reports]
    median = statistics.median(seconds)
    return Timing(median, (max(seconds) - min(seconds)) / median, reports[-1])


def device_of(report: dict[str, Any]) -> Device:
    """The device that a run used."""
    device = report["device"]
    return Device(device["name"], device["type"], device["platform"], device["driver"])


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with --device and --repeats, the two fields of Clkit."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-d", "--device", help="as for clkit: gpu, cpu, an index or part of a name")
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median")
    return parser


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """Times a peer by the wall clock after a warm-up. `work` must wait for its device."""
    work()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def measure_bandwidth(device: Device, size: int = 4 * GIB) -> Bandwidth:
    """Reads and writes `size` bytes, or the largest buffer if that is less.

    Pass the size of the job that is compared with it: launch costs then weigh the same in both.
    """
    ceilings = Clkit(device.name).run("bench", "--ceilings", "--bytes", size)["ceilings"]
    return Bandwidth(ceilings["read"]["rate"], ceilings["write"]["rate"])


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints Markdown that also lines up on a terminal. None shows as a dash."""
    lines = [["-" if cell is None else str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for first, *rest in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print("| " + " | ".join(cells) + " |", flush=True)
