#!/usr/bin/env python3
"""Compares the automatic G and L with the best of a sweep, and with the driver's own L.

Each workload runs at a small, a medium and a large size, with no saved tuning. The fastest of
many short series is partly the luckiest, so the pick and the winner then meet in a rematch.
"""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from common import Clkit, argument_parser, device_of, print_table
from driver_choice import Driver

Run = dict[str, Any]

# A sweep checks every configuration, which bounds the large sizes.
PROBLEMS = {
    "gpu": {
        "nqueens": ["12", "14", "18"],
        "colsum": ["--shape 1024x1024", "--shape 8192x8192", "--shape 16384x16384"],
        "jacobi": ["4 240", "16 240", "64 240"],
        "random": ["2^16", "2^20", "2^24"],
        "solve": [f"--example dense --tolerance 0.01 --rows {rows}" for rows in (256, 2048, 4096)],
    },
    "cpu": {
        "nqueens": ["11", "13", "15"],
        "colsum": ["--shape 1024x1024", "--shape 4096x4096", "--shape 16384x16384"],
        "jacobi": ["4 240", "16 240", "64 96"],
        "random": ["2^16", "2^20", "2^24"],
        "solve": [f"--example dense --tolerance 0.01 --rows {rows}" for rows in (256, 1024, 4096)],
    },
}


def extent(sizes: list[int]) -> str:
    return "x".join(map(str, sizes))


def sizes_of(run: Run) -> str:
    return f"{extent(run['global'])}, {extent(run['local'])}"


def time_driver_choice(clkit: Clkit, words: list[str], runs: list[Run], wanted: Run) -> Run | None:
    """The run at the wanted sizes: from the sweep if it is there; None if they are refused."""
    for run in runs:
        if sizes_of(run) == sizes_of(wanted):
            return run
    sizes = ["-G", extent(wanted["global"]), "-L", extent(wanted["local"])]
    try:
        alone: Run = clkit.run("sweep", *words, *sizes, "--method", wanted["method"])["best"]
    except SystemExit:
        return None
    return alone


def rematch(clkit: Clkit, words: list[str], picked: Run, best: Run) -> float:
    """The pick's time over the winner's, in a sweep of little else."""
    if picked is best:
        return 1
    local = ",".join({extent(run["local"]) for run in (picked, best)})
    groups = ",".join({str(run["groups"]) for run in (picked, best)})
    runs = clkit.run("sweep", *words, "-L", local, "--groups", groups)["runs"]
    seconds = {sizes_of(run): run.get("seconds") for run in runs}
    return float(seconds[sizes_of(picked)] / seconds[sizes_of(best)])


def compare(clkit: Clkit, driver: Driver, words: list[str], report: Run) -> list[object]:
    runs = [run for run in report["runs"] if run["status"] == "ok"]
    best = min(runs, key=lambda run: run["seconds"])
    picked = next(run for run in runs if run["auto"])
    wanted = {**picked, "local": driver.local_size(picked["global"])}
    drivers = time_driver_choice(clkit, words, runs, wanted)
    return [
        sizes_of(picked),
        f"{1e3 * picked['seconds']:.3g}",
        f"{sizes_of(best)} of {len(runs)}",
        f"{picked['seconds'] / best['seconds']:.2f}",
        f"{rematch(clkit, words, picked, best):.2f}",
        extent(wanted["local"]),
        f"{drivers['seconds'] / best['seconds']:.2f}" if drivers else "refused",
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--budget", default="45", help="seconds for each sweep")
    parser.add_argument("--only", default="", help="a regular expression for the problems to run")
    parser.add_argument("--keep", type=Path, help="a file to append each sweep's JSON to")
    options = parser.parse_args()
    clkit = Clkit(options.device)
    device = device_of(clkit.run("random", 1))
    driver = Driver(device.name)
    print(device)

    rows = []
    for workload, problems in PROBLEMS["cpu" if device.type == "cpu" else "gpu"].items():
        for problem in problems:
            if not re.search(options.only, f"{workload} {problem}"):
                continue
            words = [workload, *problem.split(), "--budget", options.budget]
            report = clkit.run("sweep", *words)
            if options.keep:
                with options.keep.open("a") as kept:
                    runs = [{**run, "result": None} for run in report["runs"]]
                    print(json.dumps({**report, "best": None, "runs": runs}), file=kept)
            rows.append([f"{workload} {problem}", *compare(clkit, driver, words, report)])
    header = ["problem", "picked G, L", "ms", "best G, L", "picked / best", "in a rematch"]
    print_table([*header, "driver's L", "driver's / best"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty_store:
        os.environ["CLKIT_TUNING_DIR"] = empty_store
        main()
