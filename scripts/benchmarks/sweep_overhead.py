#!/usr/bin/env python3
"""Times what a sweep of 100 configurations of a 1 ms kernel spends on anything but kernels."""

import tempfile
import time
from pathlib import Path

from common import Clkit, argument_parser, device_of, print_table

# Every work-item takes its share of the steps, or on a GPU all of them, so that no size is slow.
KERNEL = """
kernel void spin(uint steps, uint shared, global uint *out)
{
    uint x = get_global_id(0);
    for (uint i = 0; i < (shared ? steps / get_global_size(0) : steps); i++) {
        x = (x ^ x >> 7) * 2654435761u + i;
    }
    atomic_or(out, x == 12345 && steps == 0);
}
"""
LOCALS = "1,2,3,4,6,8,12,16,24,32"
GROUPS = ",".join(str(2 * count) for count in range(1, 11))


def values(path: Path, steps: int, shared: bool) -> list[object]:
    """The words after `clkit`, or after `clkit sweep`."""
    return ["run", path, f"steps={steps}", f"shared={shared:d}", "out=zeros:1", "--expect", "out=0"]


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    clkit = Clkit(arguments.device, arguments.repeats)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "spin.cl"
        path.write_text(KERNEL)
        device = device_of(clkit.run(*values(path, 1, True), "-G", 1))
        shared = device.type == "cpu"
        steps = 2**20
        for _ in range(2):
            seconds = clkit.time(*values(path, steps, shared), "-G", 80, "-L", 8).seconds
            steps = round(steps * 1e-3 / seconds)
        words = values(path, steps, shared)
        start = time.perf_counter()
        report = clkit.run("sweep", *words, "-L", LOCALS, "--groups", GROUPS, "--baseline", "1s")
        wall = time.perf_counter() - start

    spent = report["seconds"]
    times = sorted(run["seconds"] for run in report["runs"])
    print(device)
    print_table(
        ["configurations", "median ms", "repeats", "wall s", "build s", "kernels s", "other s"],
        [
            [
                len(times),
                f"{1e3 * times[len(times) // 2]:.2f}",
                sum(run["repeats"] for run in report["runs"]),
                f"{wall:.2f}",
                f"{spent['build']:.2f}",
                f"{spent['compute']:.2f}",
                f"{wall - spent['build'] - spent['compute']:.2f}",
            ]
        ],
    )


if __name__ == "__main__":
    main()
