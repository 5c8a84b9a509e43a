"""Starts a Redis and a server for a benchmark, and loads the server with wrk."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
LAUNCHER = HERE.parent / "bin" / "sqlrec"
Process = subprocess.Popen[bytes]


def unused_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextlib.contextmanager
def serving(command: list[str], port: int, folder: Path, **settings: str) -> Iterator[Process]:
    """Runs a command, from when it listens on the port to the end of the block."""
    log = folder / f"{port}.log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=folder, env=os.environ | settings, stdout=out, stderr=out) as process,
    ):
        try:
            while not listens(port):
                if process.poll() is not None:
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()}")
                time.sleep(0.01)
            yield process
        finally:
            process.terminate()


def listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def post(url: str, body: object, timeout: int = 60) -> Any:
    with urllib.request.urlopen(url, json.dumps(body).encode(), timeout=timeout) as response:
        return json.load(response)


def cpu_seconds(process: Process) -> float:
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(process: Process) -> float:
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def load(
    api: str, process: Process, users: int, connections: int, seconds: int, script: str = "request.lua"
) -> dict[str, float]:
    before = cpu_seconds(process)
    report = subprocess.check_output(
        [
            "wrk",
            "--threads",
            "1",
            "--connections",
            str(connections),
            "--duration",
            str(seconds),
            "--timeout",
            "30",
            "--script",
            HERE / script,
            api,
            "--",
            str(users),
        ],
        text=True,
    )
    requests, failed, micros, median, p99 = map(float, report.split()[-5:])
    if failed or not requests:
        sys.exit(f"requests failed:\n{report}")
    return {
        "requests per second": requests / micros * 1e6,
        "CPU per request, ms": (cpu_seconds(process) - before) / requests * 1e3,
        "p50, ms": median / 1e3,
        "p99, ms": p99 / 1e3,
        "resident memory, MB": resident_megabytes(process),
    }


@dataclass
class Setup:
    folder: Path
    redis_port: int
    url: str
    process: Process
    redis: Process


@contextlib.contextmanager
def server_on(script: str, jars: dict[str, bytes]) -> Iterator[Setup]:
    """A server in file mode, with the jars deployed. ${REDIS_URL} in the script is its own Redis."""
    for program in "redis-server", "redis-cli", "wrk":
        if not shutil.which(program):
            sys.exit(f"install {program} first")
    redis_port, rest_port = unused_port(), unused_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sql").mkdir()
        (folder / "sql" / "workload.sql").write_text(script)
        (folder / "data" / "deploy").mkdir(parents=True)
        for jar, content in jars.items():
            (folder / "data" / "deploy" / jar).write_bytes(content)
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        settings = {
            "SQL_SCHEMA_DIR": "sql",
            "SQLREC_DATA_DIR": str(folder / "data"),
            "REST_SERVER_PORT": str(rest_port),
            "ENABLE_THRIFT_SERVER": "false",
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        }
        with (
            serving(redis, redis_port, folder) as store,
            serving([str(LAUNCHER), "server"], rest_port, folder, **settings) as server,
        ):
            yield Setup(folder, redis_port, f"http://127.0.0.1:{rest_port}", server, store)
