#!/usr/bin/env python3
"""Run a batch against loopback, and report requests a second, connections and peak memory.

    benches/batch.py --bin target/release/webmint [--inputs 10000]

Each page has 30 rows. The server shares the machine's cores. Needs GNU time. It exits 1 past 100 MB.
"""

import argparse
import asyncio
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

ROWS = 30
ROW = '<li class="item"><h3><a href="/mugs/{0}">Mug number {0}</a></h3><span class="price">${0}.50</span></li>'
PAGE = f"<!doctype html><title>Mugs</title><ul>{''.join(map(ROW.format, range(ROWS)))}</ul>".encode()
FOUND = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (len(PAGE), PAGE)
NO_ROBOTS = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
FIELDS = {"title": "h3", "url": "a@href", "price": {"from": ".price", "type": "number"}}


async def measure(binary: Path, inputs: int, folder: Path) -> float:
    """Prints the figures, and gives the peak in megabytes."""
    connections = 0

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal connections
        connections += 1
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                writer.write(NO_ROBOTS if head.startswith(b"GET /robots.txt") else FOUND)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async with await asyncio.start_server(converse, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/?q={{query}}"
        spec = {"name": "bench", "url_template": url, "render": "http", "item_selector": "li.item", "fields": FIELDS}
        (folder / "bench.json").write_text(json.dumps(spec))
        (folder / "inputs.jsonl").write_text("".join(f'{{"query": "mug {number}"}}\n' for number in range(inputs)))
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        timer = shutil.which("time") or sys.exit("no GNU time")
        command = [timer, "-f%M", "-opeak", str(binary), "run", "bench.json", "--batch", "inputs.jsonl"]
        with (folder / "lines.jsonl").open("wb") as output:
            start = time.perf_counter()
            process = await asyncio.create_subprocess_exec(
                *command, cwd=folder, env={**environment, "WEBMINT_ALLOW_PRIVATE_URLS": "1"}, stdout=output
            )
            status, seconds = await process.wait(), time.perf_counter() - start

    with (folder / "lines.jsonl").open() as lines:
        answers = [(line["input"]["query"], len(line["rows"])) for line in map(json.loads, lines)]
    if status != 0 or answers != [(f"mug {number}", ROWS) for number in range(inputs)]:
        sys.exit(f"the batch exited {status}, or its lines are not the inputs' rows in order")
    peak = int((folder / "peak").read_text()) * 1024 / 1e6
    print(f"{inputs:,} inputs: {inputs / seconds:,.0f} requests a second, {connections} connections, {peak:.0f} MB")
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", type=Path, default=Path("target/release/webmint"))
    parser.add_argument("--inputs", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(asyncio.run(measure(options.bin.resolve(), options.inputs, Path(folder))) >= 100)


if __name__ == "__main__":
    main()
