#!/usr/bin/env python3
"""Loads a server with the ranking workload, and prints what a request costs.

It starts its own Redis and server, checks the plan and some answers, and needs Linux, redis-server,
redis-cli and wrk. SQLREC_JAVA_OPTS reaches the server.
"""

import argparse
import contextlib
import json
import math
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import model

HERE = Path(__file__).resolve().parent
LAUNCHER = HERE.parents[1] / "bin" / "sqlrec"


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, folder, **settings):
    """Runs a command, from when it listens on the port to the end of the block."""
    log = folder / f"{port}.log"
    with log.open("w") as out, subprocess.Popen(
        command, cwd=folder, env=os.environ | settings, stdout=out, stderr=out
    ) as process:
        try:
            while not listens(port):
                if process.poll() is not None:
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def store(tables, port):
    lines = []
    for name, table in tables.items():
        for key, value in table.items():
            verb, rows = ("RPUSH", value) if isinstance(value, list) else ("SET", [value])
            lines += (f"{verb} default:{name}:{key} '{json.dumps(row, separators=(',', ':'))}'\r\n" for row in rows)
    subprocess.run(["redis-cli", "-p", str(port), "--pipe"], input="".join(lines), text=True, check=True,
                   stdout=subprocess.DEVNULL)


def post(url, body):
    with urllib.request.urlopen(url, json.dumps(body).encode(), timeout=60) as response:
        return json.load(response)


def check_plan(server):
    plan = json.dumps(post(f"{server}/sql/v1", {"sqls": ["EXPLAIN SQL FUNCTION ranking"]}), indent=1)
    if "[compiled" not in plan or "[fallback" in plan or "Full scan" in plan:
        sys.exit(f"the plan is not all compiled lookups and operators:\n{plan}")


def check_answers(api, tables):
    for user in range(0, model.USERS, 333):
        rows = post(api, {"data": {"request": [{"user_id": user}]}})["data"]
        expected = model.expected_page(tables, user)
        if len(rows) != len(expected) or not all(
            (row["sku"], row["label"]) == (sku, label) and math.isclose(row["lift"], lift, abs_tol=1e-9)
            for row, (sku, label, lift) in zip(rows, expected)
        ):
            sys.exit(f"user {user} got {rows}\nand should get {expected}")


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def load(api, process, connections, seconds):
    before = cpu_seconds(process)
    report = subprocess.check_output(
        ["wrk", "--threads", "1", "--connections", str(connections), "--duration", str(seconds), "--timeout", "30",
         "--script", HERE / "request.lua", api, "--", str(model.USERS)], text=True)
    requests, failed, micros, median, p99 = map(float, report.split()[-5:])
    if failed or not requests:
        sys.exit(f"requests failed:\n{report}")
    resident_pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return {
        "requests per second": requests / micros * 1e6,
        "CPU per request, ms": (cpu_seconds(process) - before) / requests * 1e3,
        "p50, ms": median / 1e3,
        "p99, ms": p99 / 1e3,
        "resident memory, MB": resident_pages * os.sysconf("SC_PAGE_SIZE") / 2**20,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=4)
    parser.add_argument("--warmup", type=int, default=40, help="seconds")
    parser.add_argument("--seconds", type=int, default=10, help="of each round")
    parser.add_argument("--rounds", type=int, default=3, help="the medians are printed")
    options = parser.parse_args()
    for program in "redis-server", "redis-cli", "wrk":
        if not shutil.which(program):
            sys.exit(f"install {program} first")

    tables = model.make_tables()
    redis_port, rest_port = unused_port(), unused_port()
    server = f"http://127.0.0.1:{rest_port}"
    api = f"{server}/api/v1/ranking"
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        script = (HERE / "ranking.sql").read_text().replace("${REDIS_URL}", f"redis://127.0.0.1:{redis_port}")
        (folder / "sql").mkdir()
        (folder / "sql" / "ranking.sql").write_text(script)
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        stack.enter_context(serving(redis, redis_port, folder))
        store(tables, redis_port)
        process = stack.enter_context(serving(
            [LAUNCHER, "server"], rest_port, folder, SQL_SCHEMA_DIR="sql", SQLREC_DATA_DIR=str(folder / "data"),
            REST_SERVER_PORT=str(rest_port)))

        check_plan(server)
        check_answers(api, tables)
        load(api, process, options.connections, options.warmup)
        rounds = [load(api, process, options.connections, options.seconds) for _ in range(options.rounds)]
        check_answers(api, tables)
    for figure in rounds[0]:
        print(f"{figure}: {statistics.median(each[figure] for each in rounds):.1f}")


if __name__ == "__main__":
    main()
