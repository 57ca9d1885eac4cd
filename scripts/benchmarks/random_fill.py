#!/usr/bin/env python3
"""Times `clkit random` beside the write bandwidth, and beside NumPy, or cuRAND and PyTorch.

On an NVIDIA GPU with nvcc it first compares a million values of each kind with cuRAND's device API.
"""

import importlib
import importlib.util
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import common
import numpy as np

COMPARED_VALUES = 10**6
CPU_PIECE_BYTES = 2**28  # clkit refills one buffer of this size, so NumPy and the probe do too.


@dataclass(frozen=True)
class Kind:
    dist: str
    type: str
    curand_tolerance: float = 0

    def __str__(self) -> str:
        return f"{self.dist}-{self.type}"

    @property
    def size(self) -> int:
        return int(np.dtype(self.type).itemsize)

    @property
    def options(self) -> list[str]:
        return ["--dist", self.dist, "--type", self.type]


KINDS = [
    Kind("uniform", "float32"),
    Kind("normal", "float32", 1e-5),
    Kind("uniform", "float64"),
    Kind("normal", "float64", 1e-13),
    Kind("bits", "uint32"),
]

# The seconds that a peer takes for so many values, or None if it does not make that kind.
Peer = Callable[[Kind, int], float | None]


def numpy_seconds(repeats: int, kind: Kind, count: int) -> float | None:
    if kind.dist == "bits":
        return None
    generator = np.random.default_rng(0)
    draw = getattr(generator, "random" if kind.dist == "uniform" else "standard_normal")
    piece = np.empty(min(count, CPU_PIECE_BYTES // kind.size), kind.type)
    seconds = common.median_seconds(lambda: draw(out=piece, dtype=kind.type), repeats)
    return seconds * count / len(piece)


def torch_seconds(repeats: int, kind: Kind, count: int) -> float | None:
    torch = importlib.import_module("torch")
    if kind.dist == "bits" or not torch.cuda.is_available():
        return None
    values = torch.empty(count, dtype=getattr(torch, kind.type), device="cuda")
    fill = getattr(values, f"{kind.dist}_")
    return common.median_seconds(lambda: (fill(), torch.cuda.synchronize()), repeats)


def curand_seconds(program: str, repeats: int, kind: Kind, count: int) -> float:
    printed = common.output_of([program, "time", str(kind), str(count), str(repeats)])
    return statistics.median(map(float, printed.split()))


def build_curand(folder: Path) -> str:
    program = str(folder / "random_curand")
    source = str(common.HERE / "random_curand.cu")
    common.output_of(["nvcc", "-O2", "-arch=native", source, "-o", program, "-lcurand"])
    return program


def compare_with_curand(clkit: common.Clkit, program: str, kind: Kind, folder: Path) -> None:
    """Uses both halves of the seed and the stream, and crosses a carry in the counter."""
    seed, stream, words = 2**63 + 42, 2**32 + 7, 2**34 - 1000
    numbers = map(str, (COMPARED_VALUES, seed, stream, words))
    theirs = subprocess.check_output([program, "values", str(kind), *numbers])
    place = ["--seed", seed, "--stream", stream, "--offset", words * 4 // kind.size]
    clkit.run("random", COMPARED_VALUES, *kind.options, *place, "-o", folder / "ours.npy")
    ours = np.load(folder / "ours.npy").astype("float64")
    difference = np.abs(ours - np.frombuffer(theirs, kind.type)).max()
    print(f"{kind}: {ours.size} values differ from cuRAND's by at most {difference:.2g}")
    if not difference <= kind.curand_tolerance:
        sys.exit(f"that is more than {kind.curand_tolerance}")


def find_peers(
    clkit: common.Clkit, device: common.Device, kinds: list[Kind], folder: Path
) -> dict[str, Peer]:
    if device.type == "cpu":
        return {"NumPy": partial(numpy_seconds, clkit.repeats)}
    peers: dict[str, Peer] = {}
    if "NVIDIA" in device.platform and shutil.which("nvcc"):
        program = build_curand(folder)
        for kind in kinds:
            compare_with_curand(clkit, program, kind, folder)
        peers["cuRAND"] = partial(curand_seconds, program, clkit.repeats)
    if importlib.util.find_spec("torch"):
        peers["PyTorch"] = partial(torch_seconds, clkit.repeats)
    return peers


def rate(size: int, seconds: float | None) -> str | None:
    return f"{size / seconds / 1e9:.1f}" if seconds else None


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--gib", type=float, default=4, help="the size of each fill (default 4)")
    parser.add_argument("--kind", action="append", choices=[str(kind) for kind in KINDS])
    given = parser.parse_args()
    clkit = common.Clkit(given.device, given.repeats)
    size = int(given.gib * common.GIB)
    device = common.device_of(clkit.run("random", 2**20, "--verify"))
    probed = min(size, CPU_PIECE_BYTES) if device.type == "cpu" else size
    bandwidth = common.measure_bandwidth(device, probed)
    print(f"{device}: {bandwidth}")

    kinds = [kind for kind in KINDS if not given.kind or str(kind) in given.kind]
    # All of clkit's runs come first: PyTorch keeps the GPU's memory until the script ends.
    timings = [clkit.time("random", size // kind.size, *kind.options) for kind in kinds]
    with tempfile.TemporaryDirectory() as folder:
        peers = find_peers(clkit, device, kinds, Path(folder))
        rows = [
            [
                kind,
                rate(size, timing.seconds),
                f"{timing.spread:.0%}",
                f"{bandwidth.floor_seconds(written=size) / timing.seconds:.1%}",
                *(rate(size, peer(kind, size // kind.size)) for peer in peers.values()),
            ]
            for kind, timing in zip(kinds, timings, strict=True)
        ]
    common.print_table([f"GB/s, {given.gib:g} GiB", "clkit", "spread", "of write", *peers], rows)


if __name__ == "__main__":
    main()
