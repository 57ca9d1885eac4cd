#!/usr/bin/env python3
"""Times N-Queens boards streamed to /dev/null, beside the same search when it only counts."""

import os
import statistics
from typing import Any

from common import Clkit, argument_parser, device_of, print_table


def running_seconds(report: dict[str, Any]) -> float:
    """Everything after the build: searching, formatting, copying and writing."""
    return float(report["seconds"]["total"] - report["seconds"]["build"])


def measure(clkit: Clkit, *words: object) -> tuple[float, int]:
    """The median seconds of a command, and the solutions that it found."""
    reports = [clkit.run("nqueens", *words) for _ in range(clkit.repeats)]
    return statistics.median(map(running_seconds, reports)), reports[-1]["result"]["solutions"]


def print_streams(clkit: Clkit, n: int) -> None:
    """Every board of one size, in each way that it can be asked for."""
    line_bytes = len(" ".join(map(str, range(n)))) + 1
    ways: list[tuple[str, list[str], int]] = [
        ("count only", ["--method=backtrack"], 0),
        ("binary", ["--format=binary", "-o", os.devnull], n),
        ("rows", ["--format=rows", "-o", os.devnull], line_bytes),
        ("rows, unique", ["--format=rows", "-o", os.devnull, "--unique"], line_bytes),
    ]
    rows = []
    for name, options, board_bytes in ways:
        seconds, boards = measure(clkit, n, *options)
        rate = f"{boards * board_bytes / seconds / 1e9:.2f}" if board_bytes else None
        rows.append([name, boards, f"{seconds:.3f}", f"{boards / seconds / 1e6:.1f}", rate])
    print_table([f"N={n}", "boards", "seconds", "M boards/s", "GB/s"], rows)


def print_first_boards(clkit: Clkit) -> None:
    """How long the first board of a large N takes."""
    rows = []
    for n in (24, 28, 32):
        seconds, _ = measure(clkit, n, "--limit=1", "-o", os.devnull)
        rows.append([n, f"{seconds:.3f}"])
    print_table(["N", "seconds to the first board"], rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("-n", type=int, help="the board's size (default: 18 on a GPU, else 15)")
    arguments = parser.parse_args()
    clkit = Clkit(arguments.device, arguments.repeats)
    device = device_of(clkit.run("nqueens", 4, "--method=backtrack"))
    print(device, end="\n\n")
    print_streams(clkit, arguments.n or (18 if device.type == "gpu" else 15))
    print()
    print_first_boards(clkit)


if __name__ == "__main__":
    main()
