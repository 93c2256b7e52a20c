#!/usr/bin/env python3
"""Time `mint` on saved pages, and its growth with rows and nesting on pages that this script makes.

    benches/minting.py --bin target/release/webmint [--pages "$WEBMINT_CORPUS"]

It exits 1 when a saved page takes a second, or ten times the size takes over fifteen times as long.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RUNS = 3
MOST_GROWTH = 15


def card(number: int) -> str:
    link = f'<a href="/mugs/{number}">Stoneware mug number {number}</a>'
    return f'<h3>{link}</h3><p>Holds {number % 7 + 2} cups of tea</p><span class="price">${number % 90 + 5}.50</span>'


def named_rows(size: int) -> str:
    return "".join(f'<div class="mug">{card(number)}</div>' for number in range(size))


def bare_rows(size: int) -> str:
    return "<ul><li>Home</li></ul><ul>" + "".join(f"<li>{card(number)}</li>" for number in range(size)) + "</ul>"


def table_rows(size: int) -> str:
    rows = (f"<tr><td>Mug {number}<td>{number % 7} cups<td>${number % 90}.50" for number in range(size))
    return f"<table><tr><th>Name<th>Size<th>Price{''.join(rows)}</table>"


def wrappers(depth: int) -> str:
    return "<div><p>A note</p>" * depth + bare_rows(20)


def thread(depth: int) -> str:
    return "".join(f'<div class="mug">{card(number)}</div><div class="mug">{card(-number)}' for number in range(depth))


GROWTH: list[tuple[Callable[[int], str], int]] = [
    (named_rows, 2000),
    (bare_rows, 2000),
    (table_rows, 2000),
    (wrappers, 150),
    (thread, 150),
]


def seconds(binary: Path, page: Path) -> float:
    """The best of a few runs of a whole mint, with its proof."""
    command = [
        str(binary),
        "mint",
        "https://shop.example/",
        "--name",
        "bench",
        "--dry-run",
        "--from-file",
        str(page),
    ]

    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(RUNS))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("target/release/webmint"))
    parser.add_argument(
        "--pages",
        type=Path,
        help="folders that each hold a page.html and an expected.json",
    )
    options = parser.parse_args()
    missed = False
    if options.pages:
        pages = [expected.with_name("page.html") for expected in options.pages.glob("*/expected.json")]
        times = [seconds(options.bin, page) for page in pages]
        print(f"{len(times)} saved pages: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
        missed = max(times) >= 1
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        for make, size in GROWTH:
            times = []
            for each in (size, size * 10):
                page.write_text(f"<!doctype html><h1>Mugs</h1>{make(each)}")
                times.append(seconds(options.bin, page))
            print(
                f"{make.__name__}: {times[0]:.2f} s for {size}, {times[1]:.2f} s for {size * 10}",
                flush=True,
            )
            missed |= times[1] > times[0] * MOST_GROWTH
    sys.exit(missed)


if __name__ == "__main__":
    main()
