#!/usr/bin/env python3
"""Loads a server with the ranking workload, and prints what a request costs.

It starts its own Redis and server, checks the plan and some answers, and needs Linux, redis-server,
redis-cli and wrk. SQLREC_JAVA_OPTS reaches the server.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys

import ranking_model as model
from harness import HERE, load, post, server_on


def store(tables: model.Tables, port: int) -> None:
    lines: list[str] = []
    for name, table in tables.items():
        for key, value in table.items():
            verb, rows = ("RPUSH", value) if isinstance(value, list) else ("SET", [value])
            lines += (f"{verb} default:{name}:{key} '{json.dumps(row, separators=(',', ':'))}'\r\n" for row in rows)
    subprocess.run(
        ["redis-cli", "-p", str(port), "--pipe"], input="".join(lines), text=True, check=True, stdout=subprocess.DEVNULL
    )


def check_plan(server: str) -> None:
    plan = json.dumps(post(f"{server}/sql/v1", {"sqls": ["EXPLAIN SQL FUNCTION ranking"]}), indent=1)
    if "[compiled" not in plan or "[fallback" in plan or "Full scan" in plan:
        sys.exit(f"the plan is not all compiled lookups and operators:\n{plan}")


def check_answers(api: str, tables: model.Tables) -> None:
    for user in range(0, model.USERS, 333):
        rows = post(api, {"data": {"request": [{"user_id": user}]}})["data"]
        expected = model.expected_page(tables, user)
        if len(rows) != len(expected) or not all(
            (row["sku"], row["label"]) == (sku, label) and math.isclose(row["lift"], lift, abs_tol=1e-9)
            for row, (sku, label, lift) in zip(rows, expected)
        ):
            sys.exit(f"user {user} got {rows}\nand should get {expected}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=4)
    parser.add_argument("--warmup", type=int, default=40, help="seconds")
    parser.add_argument("--seconds", type=int, default=10, help="of each round")
    parser.add_argument("--rounds", type=int, default=3, help="the medians are printed")
    options = parser.parse_args()

    tables = model.make_tables()
    with server_on((HERE / "ranking.sql").read_text(), {}) as server:
        api = f"{server.url}/api/v1/ranking"
        store(tables, server.redis_port)
        check_plan(server.url)
        check_answers(api, tables)
        load(api, server.process, model.USERS, options.connections, options.warmup)
        rounds = [
            load(api, server.process, model.USERS, options.connections, options.seconds) for _ in range(options.rounds)
        ]
        check_answers(api, tables)
    for figure in rounds[0]:
        print(f"{figure}: {statistics.median(each[figure] for each in rounds):.1f}")


if __name__ == "__main__":
    main()
