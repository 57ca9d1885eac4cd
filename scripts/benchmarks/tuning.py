"""Tunes the labs' matrix product with clkit and with Kernel Tuner, each from empty compiler caches.

Both measure the same configurations and check every result against NumPy's product.
Needs `pip install kernel_tuner pyopencl`.
"""

import itertools
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from common import (
    HERE,
    Clkit,
    argument_parser,
    cache_bytecode_in,
    device_of,
    output_of,
    print_table,
)

KERNEL = HERE.parents[1] / "cl" / "labs" / "matmul.cl"
LISTS = {"BX": [8, 16, 32, 64], "BY": [4, 8, 16, 32], "TX": [1, 2, 4, 8], "TY": [1, 2, 4, 8]}
# These read the same in clkit and in Python.
CONDITIONS = ["BX*BY>=64", "BX*BY<=512", "BX*TX>=16", "BX*TX<=128", "BY*TY<=128", "TX*TY<=32"]
RTOL = 1e-4


def empty_the_caches(folder: Path) -> None:
    """Points the drivers of later processes at a new folder."""
    folder.mkdir()
    for name in ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"):
        os.environ[name] = str(folder)


def tune_with_clkit(clkit: Clkit, folder: Path, n: int, lists: dict[str, list[int]]) -> Any:
    words = ["sweep", "run", str(KERNEL), f"n={n}", "-G", "n/TXxn/TY", "-L", "BXxBY"]
    for name, values in lists.items():
        words += ["--tune", f"{name}={','.join(map(str, values))}"]
    words += itertools.chain(*(("--where", condition) for condition in CONDITIONS))
    words += [f"a=@{folder}/a.npy", f"b=@{folder}/b.npy", "c=zeros:n*n"]
    return clkit.run(*words, "--expect", f"c=@{folder}/c.npy", "--rtol", RTOL)


def tune_with_kernel_tuner(folder: Path, device_name: str, lists: dict[str, list[int]]) -> Any:
    """Runs in a process of its own, as clkit does, with Kernel Tuner's default of seven runs."""
    import kernel_tuner
    import pyopencl

    platform, device = next(
        (p, d)
        for p, each in enumerate(pyopencl.get_platforms())
        for d, found in enumerate(each.get_devices())
        if found.name.strip() == device_name
    )
    a, b, c = (np.load(folder / f"{name}.npy") for name in "abc")
    results, _ = kernel_tuner.tune_kernel(
        "matmul",
        KERNEL.read_text().replace("kernel void", "__kernel void"),
        a.shape,
        [np.int32(len(a)), a, b, np.zeros_like(c)],
        lists,
        block_size_names=["BX", "BY"],
        grid_div_x=["BX", "TX"],
        grid_div_y=["BY", "TY"],
        restrictions=CONDITIONS,
        answer=[None, None, None, c],
        atol=RTOL * float(c.mean()),
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    right = [each for each in results if isinstance(each.get("time"), float)]
    best = min(right, key=lambda each: each["time"])
    return {
        "right": len(right),
        "compiling": sum(each["compile_time"] for each in results) / 1e3,
        "checking": sum(each["verification_time"] for each in results) / 1e3,
        "best": {name: best[name] for name in lists},
        "seconds": best["time"] / 1e3,
    }


def row_of(name: str, seconds: float, found: dict[str, Any]) -> list[object]:
    best = " ".join(f"{key}={value}" for key, value in found["best"].items())
    times = (f"{each:.1f}" for each in (seconds, found["compiling"], found["checking"]))
    row = [name, found["right"], *times, best, f"{1e3 * found['seconds']:.3f}"]
    print(row, file=sys.stderr, flush=True)
    return row


def compare(clkit: Clkit, folder: Path, n: int, lists: dict[str, list[int]]) -> None:
    a, b = np.random.default_rng(0).random((2, n, n), dtype=np.float32)
    for name, values in (("a", a), ("b", b), ("c", a @ b)):
        np.save(folder / f"{name}.npy", values)

    empty_the_caches(folder / "ours")
    start = time.perf_counter()
    report = tune_with_clkit(clkit, folder, n, lists)
    seconds = time.perf_counter() - start
    best = report["best"]
    ours = {
        "right": sum(run["status"] == "ok" for run in report["runs"]),
        "compiling": report["seconds"]["build"],
        "checking": report["seconds"]["checking"],
        "best": best["variables"],
        "seconds": best.get("device_seconds") or best["seconds"],
    }
    rows = [row_of("clkit", seconds, ours)]
    builds = sorted(run["build_seconds"] for run in report["runs"])
    print(f"{device_of(best)}, n={n}\nclkit's seconds: {report['seconds']}")
    print(f"A median build, once compiled ahead, took {builds[len(builds) // 2]:.3f} s", flush=True)

    cache_bytecode_in(folder)
    output_of([sys.executable, "-c", "import kernel_tuner, pyopencl"])
    empty_the_caches(folder / "theirs")
    start = time.perf_counter()
    request = json.dumps([str(folder), device_of(best).name, lists])
    printed = output_of([sys.executable, __file__, "--peer", request])
    theirs = json.loads(printed.splitlines()[-1])
    rows.append(row_of("Kernel Tuner", time.perf_counter() - start, theirs))
    print_table(["", "right", "whole s", "compiling", "checking", "best", "its ms"], rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--size", type=int, default=2048, help="n, a multiple of 128")
    parser.add_argument("--list", action="append", default=[], help="a shorter list, as TY=1,2")
    parser.add_argument("--peer", help="used by this script, to run Kernel Tuner")
    asked = parser.parse_args()
    if asked.peer:
        folder, device_name, lists = json.loads(asked.peer)
        print(json.dumps(tune_with_kernel_tuner(Path(folder), device_name, lists)))
        return
    shorter = {
        name: [int(value) for value in values.split(",")]
        for name, values in (each.split("=") for each in asked.list)
    }
    with tempfile.TemporaryDirectory() as folder:
        compare(Clkit(asked.device), Path(folder), asked.size, LISTS | shorter)


if __name__ == "__main__":
    main()
