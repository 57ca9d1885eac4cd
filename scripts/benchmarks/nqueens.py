#!/usr/bin/env python3
"""Times clkit's N-Queens counts, beside a solver that you built yourself if you name one.

clkit is timed by `seconds.compute`, and the peer by the wall clock, in alternate runs. Every count
is checked against the published one. In the peer's command, {n} is the board's size; {part} and
{parts} tell each of its processes which share to count, and their counts are added up:

    nqueens.py --sizes 17 18 --processes 2 --peer './solver-{n} 1 {parts} {part}'
"""

import re
import shlex
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from common import Clkit, argument_parser, device_of, output_of, print_table

# OEIS A000170.
PUBLISHED = {
    8: 92,
    9: 352,
    10: 724,
    11: 2680,
    12: 14200,
    13: 73712,
    14: 365596,
    15: 2279184,
    16: 14772512,
    17: 95815104,
    18: 666090624,
    19: 4968057848,
    20: 39029188884,
    21: 314666222712,
    22: 2691008701644,
    23: 24233937684440,
    24: 227514171973736,
}
GPU_SIZES, CPU_SIZES = [18, 19, 20, 21], [15, 16, 17, 18]
GPU_BACKTRACK_UP_TO, CPU_BACKTRACK_UP_TO = 19, 15


def check_count(solver: str, n: int, count: int) -> None:
    if count != PUBLISHED[n]:
        sys.exit(f"{solver} counted {count} at N={n}, but the published count is {PUBLISHED[n]}")


@dataclass(frozen=True)
class Peer:
    template: str
    processes: int
    pattern: str

    def count_part(self, n: int, part: int) -> int:
        command = self.template
        for name, value in {"{n}": n, "{part}": part, "{parts}": self.processes}.items():
            command = command.replace(name, str(value))
        output = output_of(shlex.split(command))
        found = re.search(self.pattern, output)
        if not found:
            sys.exit(f"{command} printed no count that --count-pattern matches:\n{output}")
        return int(found[found.lastindex or 0])

    def seconds(self, n: int) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(self.processes) as pool:
            count = sum(pool.map(lambda part: self.count_part(n, part), range(self.processes)))
        seconds = time.perf_counter() - start
        check_count("the peer", n, count)
        return seconds


def clkit_seconds(clkit: Clkit, method: str, n: int) -> float:
    report = clkit.run("nqueens", n, "--method", method)
    check_count(method, n, int(report["result"]["solutions"]))
    return float(report["seconds"]["compute"])


def compare(clkit: Clkit, n: int, backtrack: bool, peer: Peer | None) -> list[object]:
    """A row of the table. The solvers take turns, so that a change of load touches them alike."""
    joins, backtracks, peers = [], [], []
    for _ in range(clkit.repeats):
        joins.append(clkit_seconds(clkit, "join", n))
        if backtrack:
            backtracks.append(clkit_seconds(clkit, "backtrack", n))
        if peer:
            peers.append(peer.seconds(n))
    join = statistics.median(joins)
    return [
        n,
        f"{join:.4f}",
        f"{(max(joins) - min(joins)) / join:.0%}",
        *(f"{statistics.median(runs):.4f}" if runs else None for runs in (backtracks, peers)),
        f"{statistics.median(peers) / join:.2f}" if peers else None,
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", choices=PUBLISHED, metavar="N")
    parser.add_argument("--backtrack-up-to", type=int, metavar="N", help="0 leaves it out")
    parser.add_argument("--peer", metavar="COMMAND", help="with {n}, {part} and {parts}")
    parser.add_argument("--processes", type=int, default=1, help="of the peer, run at once")
    parser.add_argument(
        "--count-pattern",
        default=r"\d+",
        metavar="REGEX",
        help="finds the count in the peer's output (default: its first number)",
    )
    arguments = parser.parse_args()
    if min(arguments.processes, arguments.repeats) < 1:
        parser.error("--processes and --repeats must be at least 1")
    clkit = Clkit(arguments.device, arguments.repeats)
    peer = arguments.peer and Peer(arguments.peer, arguments.processes, arguments.count_pattern)
    device = device_of(clkit.run("nqueens", 8))
    on_gpu = device.type == "gpu"
    backtrack_up_to = arguments.backtrack_up_to
    if backtrack_up_to is None:
        backtrack_up_to = GPU_BACKTRACK_UP_TO if on_gpu else CPU_BACKTRACK_UP_TO
    sizes = arguments.sizes or (GPU_SIZES if on_gpu else CPU_SIZES)
    print(device)
    print_table(
        ["N", "join, s", "spread", "backtrack, s", "peer, s", "speed-up"],
        [compare(clkit, n, n <= backtrack_up_to, peer) for n in sizes],
    )


if __name__ == "__main__":
    main()
