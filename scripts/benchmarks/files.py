#!/usr/bin/env python3
"""Times whole commands on large files, beside DuckDB, Polars, PyArrow, SciPy and NumPy.

Each time is that of a new process, with the files cached and the answer checked. It needs NumPy and
PyArrow to make the files; other peers that are missing are left out.
"""

import json
import math
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from common import GIB, Clkit, argument_parser, cache_bytecode_in, output_of, print_table

BLOCK_ROWS = 100_000

# Each peer is a program that gets `path`, and leaves its `answer`.
CSV_PEERS = {
    "duckdb": """
table = duckdb.read_csv(path)
kinds = zip(table.columns, map(str, table.types))
sums = [f'sum("{name}")' for name, kind in kinds if kind in ("BIGINT", "DOUBLE")]
answer = table.aggregate(",".join(sums)).fetchall()[0]""",
    "polars": """
import polars.selectors
sums = polars.scan_csv(path).select(polars.selectors.numeric().sum())
answer = sums.collect(engine="streaming").row(0)""",
    "pyarrow": """
import pyarrow.compute, pyarrow.csv
columns = pyarrow.csv.read_csv(path).columns
answer = [pyarrow.compute.sum(c).as_py() for c in columns if str(c.type) in ("int64", "double")]""",
}
MARKET_PEERS = {
    "scipy": """
import scipy.io
matrix = scipy.io.mmread(path).tocsr()
answer = [matrix.shape[0], matrix.nnz]"""
}
NPY_PEERS = {"numpy": "answer = numpy.load(path, mmap_mode='r').sum(axis=0).tolist()"}
RANDOM_PEER = """
import numpy
values = numpy.random.default_rng(0).random(({rows}, 10), numpy.{dtype})
if {high} != 1:
    values *= {high}
polars.from_numpy(values).write_csv(path, include_header=False)
answer = None"""


@dataclass(frozen=True)
class Case:
    title: str
    words: list[object]
    path: Path
    peers: dict[str, str]
    answer_of: Callable[[dict[str, Any]], Any]  # From clkit's result.
    check: Callable[[Any], None]


def as_text(columns: dict[str, Any], delimiter: str = ",") -> bytes:
    text = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter)
    pyarrow.csv.write_csv(pa.table(columns), text, options)
    return bytes(text.getvalue())


def make_once(path: Path, parts: Callable[[], Iterator[bytes]]) -> None:
    if not path.exists():
        with path.with_suffix(".part").open("wb") as file:
            file.writelines(parts())
        path.with_suffix(".part").rename(path)


def expect_close(expected: list[float], tolerance: float, found: list[float]) -> None:
    pairs = zip(found, expected, strict=True)
    if not all(math.isclose(a, b, rel_tol=tolerance) for a, b in pairs):
        sys.exit(f"wrong answer: {found[:8]} in place of {expected[:8]}")


def table_columns(kind: str) -> dict[str, Any]:
    whole = partial(np.random.default_rng(0).integers, size=BLOCK_ROWS)
    if kind == "decimals":
        return {f"c{i}": whole(-(10**6), 10**7) / 10**4 for i in range(8)}
    if kind == "integers":
        return {f"c{i}": whole(0, 10**6) for i in range(8)}
    names = np.array(["Smith, Ann", "Lee", 'Jo "Red" Diaz', "Müller GmbH", "Okafor & Sons, Ltd"])
    return {
        "order": np.arange(BLOCK_ROWS),
        "date": np.datetime64("2020-01-01") + whole(0, 2000),
        "customer": names[whole(0, len(names))],
        "city": np.array(["Oslo", "New York", "Rio de Janeiro", "Pune"])[whole(0, 4)],
        "units": whole(1, 200),
        "price": whole(1, 10**5) / 100,
        "discount": pa.array(whole(1, 50) / 100, mask=whole(0, 10) == 0),
        "weight": whole(1, 10**6) / 1000,
    }


def csv_case(kind: str, folder: Path, scale: float) -> Case:
    columns = table_columns(kind)
    block = as_text(columns)
    blocks = math.ceil(500e6 * scale / len(block))
    path = folder / f"{kind}-{blocks}.csv"
    make_once(path, lambda: iter([",".join(columns).encode() + b"\n", *[block] * blocks]))
    numbers = [np.asarray(c) for c in columns.values() if np.asarray(c).dtype.kind in "if"]
    check = partial(expect_close, [float(np.nansum(column)) * blocks for column in numbers], 1e-9)
    return Case(f"colsum, {kind}", ["colsum", path], path, CSV_PEERS, lambda r: r["sums"], check)


def market_case(folder: Path, scale: float) -> Case:
    """Ten entries a row, nine of them in scattered columns, with all the digits of a float64."""
    rows = int(10**6 * scale)
    path = folder / f"matrix-{rows}.mtx"

    def parts() -> Iterator[bytes]:
        chance = np.random.default_rng(0)
        yield f"%%MatrixMarket matrix coordinate real general\n{rows} {rows} {10 * rows}\n".encode()
        row = np.arange(rows)[:, None]
        steps = np.arange(10) * (rows // 10) + chance.integers(0, rows // 10, (rows, 10))
        steps[:, 0] = 0
        values = chance.random((rows, 10)) - 0.5 + 1000 * (steps == 0)
        columns = {"i": row.repeat(10) + 1, "j": (row + steps) % rows + 1, "value": values}
        yield as_text({name: column.ravel() for name, column in columns.items()}, " ")

    def answer_of(result: dict[str, Any]) -> list[int]:
        # With no B, b is the sums of the rows, so x is all ones.
        x = np.load(folder / "x.npy")
        expect_close([1, 1], 1e-6, [x.min(), x.max()])
        return [result["rows"], result["entries"]]

    make_once(path, parts)
    words: list[object] = ["solve", path, "-o", folder / "x.npy"]
    check = partial(expect_close, [rows, 10 * rows], 0)
    return Case("solve, less its computing", words, path, MARKET_PEERS, answer_of, check)


def npy_case(folder: Path, scale: float) -> Case:
    block = np.random.default_rng(0).random((2048, 1024))
    blocks = math.ceil(2 * GIB * scale / block.nbytes)
    path = folder / f"matrix-{blocks}.npy"
    if not path.exists():
        with path.open("wb") as file:
            header = {"descr": "<f8", "fortran_order": False, "shape": (2048 * blocks, 1024)}
            np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call, unused-ignore]
            file.writelines([block.tobytes()] * blocks)
    check = partial(expect_close, list(block.sum(axis=0) * blocks), 1e-9)
    return Case("colsum, .npy", ["colsum", path], path, NPY_PEERS, lambda r: r["sums"], check)


def random_case(dtype: str, high: str, folder: Path, scale: float) -> Case:
    rows = int(2_000_000 * scale)
    path = folder / "random.csv"

    def check(_: object) -> None:
        with path.open("rb") as file:
            first = np.loadtxt(file, delimiter=",", max_rows=2000)
            file.seek(0)
            blocks = iter(partial(file.read, 1 << 20), b"")
            lines = sum(np.count_nonzero(np.frombuffer(b, np.uint8) == ord("\n")) for b in blocks)
        path.unlink()
        expect_close([rows, 10], 0, [int(lines), first.shape[1]])
        expect_close([float(high) / 2], 0.02, [first.mean()])

    words: list[object] = ["random", f"{rows}x10", "--type", dtype, "--high", high, "-o", path]
    peer = RANDOM_PEER.format(rows=rows, dtype=dtype, high=high)
    return Case(f"random, {dtype} to {high}", words, path, {"polars": peer}, lambda _: None, check)


CASES: dict[str, Callable[[Path, float], Case]] = {
    "decimals": partial(csv_case, "decimals"),
    "integers": partial(csv_case, "integers"),
    "table": partial(csv_case, "table"),
    "market": market_case,
    "npy": npy_case,
    "random": partial(random_case, "float32", "1"),
    "random-tiny": partial(random_case, "float64", "1e-200"),
}


def time_clkit(clkit: Clkit, case: Case) -> tuple[float, str]:
    """The seconds, and where they went."""
    start = time.perf_counter()
    report = clkit.run(*case.words)
    seconds = time.perf_counter() - start
    case.check(case.answer_of(report["result"]))
    phases = report["seconds"]
    shown = " ".join(f"{phases[key]:.2f}" for key in ("build", "transfer", "compute", "total"))
    less = phases["compute"] if case.words[0] == "solve" else 0
    return seconds - less, f"{report['device']['type']} {shown}"


def time_peer(name: str, case: Case) -> float:
    program = f"import json, {name}\npath = {str(case.path)!r}\n{case.peers[name]}"
    start = time.perf_counter()
    printed = output_of([sys.executable, "-c", f"{program}\nprint(json.dumps(answer))"])
    seconds = time.perf_counter() - start
    case.check(json.loads(printed.splitlines()[-1]))
    return seconds


def compare(clkit: Clkit, case: Case, with_peers: bool) -> list[object]:
    """Takes turns, so that the machine's drift touches all alike."""
    names = [name for name in case.peers if with_peers and find_spec(name)]
    # These fill the caches of compiled kernels and of compiled Python.
    time_clkit(clkit, case)
    for name in names:
        time_peer(name, case)
    ours = []
    theirs: dict[str, list[float]] = {name: [] for name in names}
    for _ in range(clkit.repeats):
        ours.append(time_clkit(clkit, case))
        for name in names:
            theirs[name].append(time_peer(name, case))
    seconds, phases = statistics.median_low(ours)
    peers = {name: statistics.median_low(times) for name, times in theirs.items()}
    listed = ", ".join(f"{name} {peers[name]:.2f}" for name in peers)
    speed_up = f"{min(peers.values()) / seconds:.2f}" if peers else None
    return [case.title, f"{seconds:.2f}", listed, speed_up, phases]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--folder", type=Path, help="keep the files here, for the next run")
    parser.add_argument("--scale", type=float, default=1, help="of the files' sizes")
    parser.add_argument("--no-peers", action="store_true", help="time only clkit")
    arguments = parser.parse_args()
    clkit = Clkit(arguments.device, arguments.repeats)
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        cache_bytecode_in(Path(temporary))
        folder = arguments.folder or Path(temporary)
        folder.mkdir(exist_ok=True)
        for name in arguments.cases or CASES:
            case = CASES[name](folder, arguments.scale)
            rows.append(compare(clkit, case, not arguments.no_peers))
            print(*rows[-1], sep="; ", file=sys.stderr, flush=True)
    print(f"Seconds for the whole process, on {len(os.sched_getaffinity(0))} cores")
    print_table(["command", "clkit", "peers", "speed-up", "build, transfer, compute, total"], rows)


if __name__ == "__main__":
    main()
