#!/usr/bin/env python3
"""Times `clkit jacobi` beside its simple method and beside what a user would write instead.

The peers are a plain CUDA kernel (through CuPy) and jax.jit, where they are installed, and EPCC's
own program if --epcc names it. Each must arrive at clkit's error, or the script stops.
"""

import importlib
import importlib.util
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import Clkit, Timing, argument_parser, device_of, median_seconds, print_table

CUDA_SOURCE = """
extern "C" __global__ void relax(const double *__restrict__ psi, double *__restrict__ next, int m)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int i = blockIdx.y * blockDim.y + threadIdx.y + 1;
    size_t width = m + 2, at = i * width + j;
    if (i <= m && j <= m) {
        next[at] = 0.25 * (psi[at - width] + psi[at + width] + psi[at - 1] + psi[at + 1]);
    }
}
"""
CUDA_BLOCKS = ((32, 8), (128, 2), (256, 1))


@dataclass(frozen=True)
class Case:
    """One run of the cavity."""

    scale: int
    iterations: int
    reynolds: float | None = None

    @property
    def side(self) -> int:
        return 32 * self.scale

    @property
    def words(self) -> list[str]:
        numbers = (self.scale, self.iterations, self.reynolds)
        return [str(number) for number in numbers if number is not None]


@dataclass(frozen=True)
class Result:
    """A peer's median time, and the error that it found."""

    seconds: float
    error: float


Peer = Callable[[Case, int], Result]


def initial_field(arrays: Any, case: Case) -> Any:
    """The cavity at rest, made with NumPy or CuPy."""
    scale, index = case.scale, arrays.arange(1, case.side + 1)
    psi = arrays.zeros((case.side + 2, case.side + 2))
    psi[1:-1, 0] = (index - 10 * scale).clip(0, 5 * scale)
    psi[-1, 1:-1] = (20 * scale - index).clip(0, 5 * scale)
    return psi


def error_of(start: Any, before: Any, after: Any) -> float:
    return math.sqrt(float(((after - before) ** 2).sum()) / float((start**2).sum()))


def time_cuda(case: Case, repeats: int) -> Result:
    """One launch an iteration, at the best of a few block shapes, replayed as a CUDA graph so that
    Python's cost per launch is left out."""
    cupy = importlib.import_module("cupy")
    kernel = cupy.RawKernel(CUDA_SOURCE, "relax")
    kernel.compile()
    stream = cupy.cuda.Stream(non_blocking=True)

    def time_shape(block: tuple[int, int]) -> Result:
        start = initial_field(cupy, case)
        latest, previous = start.copy(), start.copy()
        grid = tuple(math.ceil(case.side / size) for size in block)
        stream.begin_capture()
        for _ in range(case.iterations):
            kernel(grid, block, (latest, previous, cupy.int32(case.side)))
            latest, previous = previous, latest
        graph = stream.end_capture()

        def replay() -> None:
            graph.launch(stream)
            stream.synchronize()

        replay()
        error = error_of(start, previous, latest)
        return Result(median_seconds(replay, repeats), error)

    with stream:
        return min(map(time_shape, CUDA_BLOCKS), key=lambda result: result.seconds)


def time_jax(case: Case, repeats: int) -> Result:
    """The whole loop in one compiled function, on JAX's default device."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)

    def step(_: int, psi: Any) -> Any:
        around = psi[:-2, 1:-1] + psi[2:, 1:-1] + psi[1:-1, :-2] + psi[1:-1, 2:]
        return psi.at[1:-1, 1:-1].set(0.25 * around)

    def relax(psi: Any) -> tuple[Any, Any]:
        before = jax.lax.fori_loop(0, case.iterations - 1, step, psi)
        return before, step(0, before)

    compiled = jax.jit(relax)
    start = jax.numpy.asarray(initial_field(importlib.import_module("numpy"), case))
    seconds = median_seconds(lambda: jax.block_until_ready(compiled(start)), repeats)
    return Result(seconds, error_of(start, *compiled(start)))


def epcc_peer(program: Path) -> Peer:
    """EPCC's program, by the time that it reports for its own loop."""

    def run_once(case: Case) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            command = [str(program.resolve()), *case.words]
            printed = subprocess.check_output(command, cwd=folder, text=True)
        found = re.search(r"the error is (\S+)\s+Time for \d+ iterations was (\S+)", printed)
        if not found:
            sys.exit(f"{program} printed no error and time:\n{printed}")
        return Result(float(found[2]), float(found[1]))

    def run(case: Case, repeats: int) -> Result:
        results = [run_once(case) for _ in range(repeats)]
        return Result(statistics.median(result.seconds for result in results), results[0].error)

    return run


def choose_peers(on_gpu: bool, epcc: Path | None) -> dict[str, Peer]:
    peers: dict[str, Peer] = {}
    if on_gpu and importlib.util.find_spec("cupy"):
        peers["plain CUDA"] = time_cuda
    if on_gpu and importlib.util.find_spec("jax"):
        peers["jax.jit"] = time_jax
    if epcc:
        peers["EPCC"] = epcc_peer(epcc)
    return peers


def time_blocked(clkit: Clkit, case: Case) -> list[Timing]:
    """The run, and the same run stopped by a tolerance just above its last error."""
    fixed = ("jacobi", *case.words, "--method", "blocked")
    tolerance = clkit.run(*fixed)["result"]["error"] * (1 + 1e-9)
    longer = Case(case.scale, 10 * case.iterations, case.reynolds)
    return clkit.time_in_turn(fixed, ("jacobi", *longer.words, "--tolerance", repr(tolerance)))


def measure(clkit: Clkit, case: Case, peers: dict[str, Peer]) -> list[list[object]]:
    """A row for each program that can do this case."""
    blocked, stopped = time_blocked(clkit, case)
    error = blocked.report["result"]["error"]
    simple = clkit.time("jacobi", *case.words, "--method", "simple")
    results = {
        name: Result(timing.seconds, timing.report["result"]["error"])
        for name, timing in (("blocked", blocked), ("simple", simple))
    }
    # The flow's error can dip below its final value earlier, and then the runs differ.
    if stopped.report["result"]["iterations"] == case.iterations:
        results["blocked, --tolerance"] = Result(stopped.seconds, stopped.report["result"]["error"])
    for name, peer in peers.items():
        if case.reynolds is None or name == "EPCC":
            results[name] = peer(case, clkit.repeats)

    rows: list[list[object]] = []
    for name, result in results.items():
        if not math.isclose(result.error, error, rel_tol=1e-5):
            sys.exit(f"{name} found an error of {result.error}, but blocked found {error}")
        rate = case.side**2 * case.iterations / result.seconds / 1e9
        ratio = result.seconds / blocked.seconds
        figures = [f"{1e3 * result.seconds:.2f}", f"{rate:.1f}", f"{ratio:.2f}"]
        rows.append([" ".join(case.words), name, *figures])
    return rows


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--scales", type=int, nargs="+", help="default: 64, and 256 on a GPU")
    parser.add_argument("--iterations", type=int, default=1000)
    parser.add_argument("--reynolds", type=float, default=2.0, help="for the second run of each")
    parser.add_argument("--epcc", type=Path, metavar="PROGRAM", help="EPCC's cfd, already built")
    options = parser.parse_args()

    clkit = Clkit(options.device, options.repeats)
    device = device_of(clkit.run("jacobi", 1, 1))
    on_gpu = device.type == "gpu"
    peers = choose_peers(on_gpu, options.epcc)
    print(device, flush=True)
    for scale in options.scales or ([64, 256] if on_gpu else [64]):
        rows = []
        for reynolds in (None, options.reynolds):
            rows += measure(clkit, Case(scale, options.iterations, reynolds), peers)
        print()
        print_table(["case", "program", "ms", "Gcell/s", "time over blocked's"], rows)


if __name__ == "__main__":
    main()
