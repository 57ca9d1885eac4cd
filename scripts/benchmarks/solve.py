#!/usr/bin/env python3
"""Times an iteration of `clkit solve` on a dense and a sparse system, in float64.

An iteration's time is a whole solve's, with its norms and waits, over the passes that it made.
The ceiling is the time that the device needs to read the matrix and to move the vectors once.
The peer is the loop that a user would write, testing the residual each time: in PyTorch on a GPU,
and in NumPy and SciPy on a CPU.
"""

import importlib
import importlib.util
import math
import os
from collections.abc import Callable
from typing import Any

from common import (
    Bandwidth,
    Clkit,
    argument_parser,
    device_of,
    measure_bandwidth,
    median_seconds,
    print_table,
)

PEER_ITERATIONS = 20
REAL_BYTES = 8
INDEX_BYTES = 4


def grid_matrix(rows: int) -> Any:
    """The five diagonals of `--example grid`."""
    sparse = importlib.import_module("scipy.sparse")
    side = math.ceil(math.sqrt(rows))
    offsets = [-side, -1, 0, 1, side]
    return sparse.diags([-1, -1, 4.5, -1, -1], offsets, (rows, rows), format="csr")


def jacobi_loop(matrix: Any, b: Any, weight: float, norm: Any) -> Callable[[], object]:
    def loop() -> object:
        x = b * 0
        for _ in range(PEER_ITERATIONS):
            residual = b - matrix @ x
            if float(norm(residual)) == 0:
                break
            x += weight * residual
        return float(x[0])

    return loop


def torch_loop(kind: str, rows: int) -> Callable[[], object]:
    torch = importlib.import_module("torch")
    b = torch.rand(rows, dtype=torch.float64, device="cuda")
    if kind == "dense":
        matrix = torch.rand((rows, rows), dtype=torch.float64, device="cuda")
    else:
        grid = grid_matrix(rows)
        parts = map(torch.from_numpy, (grid.indptr, grid.indices, grid.data))
        matrix = torch.sparse_csr_tensor(*parts, size=grid.shape).cuda()
    return jacobi_loop(matrix, b, 1 / rows, torch.linalg.norm)


def numpy_loop(kind: str, rows: int) -> Callable[[], object]:
    numpy = importlib.import_module("numpy")
    chance = numpy.random.default_rng(0)
    matrix = chance.random((rows, rows)) if kind == "dense" else grid_matrix(rows)
    return jacobi_loop(matrix, chance.random(rows), 1 / rows, numpy.linalg.norm)


def peer_seconds(on_gpu: bool, kind: str, rows: int, repeats: int) -> float | None:
    needed = ["scipy", "torch" if on_gpu else "numpy"]
    if not all(map(importlib.util.find_spec, needed)):
        return None
    if on_gpu and not importlib.import_module("torch").cuda.is_available():
        return None
    loop = (torch_loop if on_gpu else numpy_loop)(kind, rows)
    return median_seconds(loop, repeats) / PEER_ITERATIONS


def traffic(kind: str, rows: int, entries: int) -> tuple[int, int]:
    """Bytes read (the matrix, x, b and the diagonal) and written (x) in an iteration."""
    indices = 0 if kind == "dense" else entries + rows
    return (entries + 3 * rows) * REAL_BYTES + indices * INDEX_BYTES, rows * REAL_BYTES


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--dense", type=int, default=16384, metavar="ROWS")
    parser.add_argument("--sparse", type=int, default=10**6, metavar="ROWS")
    parser.add_argument("--tolerance", default="1e-10", help="a larger one makes the runs shorter")
    parser.add_argument("--no-peers", action="store_true", help="time clkit alone")
    arguments = parser.parse_args()
    clkit = Clkit(arguments.device, arguments.repeats)
    bandwidth: Bandwidth | None = None
    table = []
    for kind, rows in (("dense", arguments.dense), ("grid", arguments.sparse)):
        system = ["--example", kind, "--rows", rows, "--tolerance", arguments.tolerance]
        ours = clkit.time("solve", *system, "-o", os.devnull)
        device, result = device_of(ours.report), ours.report["result"]
        # The last pass measures the residual of the last iterate.
        seconds = ours.seconds / (result["iterations"] + 1)
        read, written = traffic(kind, rows, result["entries"])
        bandwidth = bandwidth or measure_bandwidth(device, max(read, 2**24))
        on_gpu = device.type == "gpu"
        peer = None if arguments.no_peers else peer_seconds(on_gpu, kind, rows, clkit.repeats)
        table.append(
            [
                f"{kind}, {rows} rows",
                result["iterations"],
                f"{seconds * 1e3:.4f}",
                f"{ours.spread:.0%}",
                f"{(read + written) / seconds / 1e9:.1f}",
                f"{bandwidth.floor_seconds(read, written) / seconds:.0%}",
                peer and f"{peer * 1e3:.4f}",
                peer and f"{peer / seconds:.2f}",
            ]
        )
    print(f"{device}: {bandwidth}")
    print_table(
        ["system", "iterations", "ms each", "spread", "GB/s", "of ceiling", "peer ms", "speed-up"],
        table,
    )


if __name__ == "__main__":
    main()
