#!/usr/bin/env python3
"""Prints what the bundles that a server does not use add to its start and to its idle memory.

Two installations take turns at serving ranking.sql from Redis over REST. One has every bundle, and
the other only those that this needs. It needs Linux, redis-server and redis-cli. SQLREC_JAVA_OPTS
reaches the servers.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ranking_model as model
from harness import HERE, cpu_seconds, post, resident_megabytes, serving, unused_port
from ranking import store

# Of our own bundles. The framework's stay, but for Gogo.
NEEDED = {
    "api",
    "catalog.files",
    "codec",
    "compiler",
    "connector.redis",
    "frontend.cli",
    "frontend.rest",
    "lib.calcite",
    "lib.netty",
    "metrics",
    "parser",
    "parser.flink",
    "runtime",
    "udf",
    "vector",
}
Figures = dict[str, float]


def install(folder: Path) -> Path:
    subprocess.run([HERE.parent / "distribution" / "install", folder], check=True, stdout=subprocess.DEVNULL)
    return folder


def drop_unused(installation: Path) -> None:
    for jar in (installation / "bundles").iterdir():
        ours = re.match(r"sqlrec\.([a-z.]+)", jar.name)
        if (ours and ours[1] not in NEEDED) or ".gogo." in jar.name:
            jar.unlink()


def start_once(installation: Path, redis_port: int, expected: list[int], idle_seconds: float) -> Figures:
    port = unused_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sql").mkdir()
        (folder / "sql" / "ranking.sql").write_text((HERE / "ranking.sql").read_text())
        settings = {
            "SQL_SCHEMA_DIR": "sql",
            "SQLREC_DATA_DIR": str(folder / "data"),
            "REST_SERVER_PORT": str(port),
            "ENABLE_THRIFT_SERVER": "false",
            "ENABLE_SHELL": "false",
            "API_TIMEOUT": "60000",
            "DEPENDENCY_TIMEOUT": "60000",
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        }
        launch = time.monotonic()
        with serving([str(installation / "bin" / "sqlrec"), "server"], port, folder, **settings) as server:
            rows = post(f"http://127.0.0.1:{port}/api/v1/ranking", {"data": {"request": [{"user_id": 0}]}})["data"]
            figures = {"launch to first answer, s": time.monotonic() - launch, "CPU by then, s": cpu_seconds(server)}
            if [row["sku"] for row in rows] != expected:
                sys.exit(f"the server answered {rows}\nand should give the items {expected}")
            time.sleep(idle_seconds)
            return figures | {"idle resident memory, MB": resident_megabytes(server)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="the medians are printed")
    parser.add_argument("--idle", type=float, default=5, help="seconds from the answer to reading the memory")
    options = parser.parse_args()

    tables = model.make_tables()
    expected = [sku for sku, _, _ in model.expected_page(tables, 0)]
    redis_port = unused_port()
    redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
    with tempfile.TemporaryDirectory() as name, serving(redis, redis_port, Path(name)):
        store(tables, redis_port)
        lean, full = install(Path(name, "lean")), install(Path(name, "full"))
        drop_unused(lean)
        # Or the first starts would wait behind the writing of those copies.
        os.sync()
        counts = [len(list((each / "bundles").iterdir())) for each in (lean, full)]
        runs: dict[Path, list[Figures]] = {lean: [], full: []}
        for turn in range(options.rounds):
            for each in (full, lean) if turn % 2 else (lean, full):
                runs[each].append(start_once(each, redis_port, expected, options.idle))
                print(each.name, *(f"{value:.2f}" for value in runs[each][-1].values()), file=sys.stderr)
    for figure in runs[lean][0]:
        few, every = (statistics.median(run[figure] for run in runs[each]) for each in (lean, full))
        print(f"{figure}: {few:.2f} with {counts[0]} bundles, {every:.2f} with all {counts[1]}, {every / few - 1:+.1%}")


if __name__ == "__main__":
    main()
