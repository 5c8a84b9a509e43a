"""Runs a beeline script of one statement to a line. Arguments: client, mechanism, port, script."""

import importlib
import sys
from pathlib import Path
from typing import Protocol, cast

HOST = "127.0.0.1"
Rows = list[tuple[object, ...]]


class Cursor(Protocol):
    def execute(self, statement: str) -> None: ...
    def fetchall(self) -> Rows: ...
    def get_tables(self) -> None: ...
    def get_table_schema(self, table: str) -> Rows: ...
    def close(self) -> None: ...


class Connection(Protocol):
    def cursor(self) -> Cursor: ...
    def close(self) -> None: ...


def connect(client: str, mechanism: str, port: int) -> Connection:
    if client == "pyhive":
        auth = "NONE" if mechanism == "PLAIN" else mechanism
        hive = importlib.import_module("pyhive.hive")
        return cast(Connection, hive.connect(HOST, port, username="me", auth=auth))
    impyla = importlib.import_module("impala.dbapi")
    return cast(Connection, impyla.connect(HOST, port, auth_mechanism=mechanism))


def rows_of(cursor: Cursor, client: str, line: str) -> Rows:
    """PyHive has no catalog calls, so its users list tables and columns in SQL."""
    if client == "impyla" and line == "!tables":
        cursor.get_tables()
    elif client == "impyla" and line.startswith("!columns "):
        return cursor.get_table_schema(line.split()[1])
    else:
        cursor.execute(line.replace("!tables", "SHOW TABLES").replace("!columns", "DESCRIBE"))
    return cursor.fetchall()


def text(cell: object) -> str:
    if cell is None:
        return "NULL"
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def main() -> None:
    client, mechanism, port, script = sys.argv[1:]
    errors = importlib.import_module("pyhive.exc" if client == "pyhive" else "impala.error")
    connection = connect(client, mechanism, int(port))
    cursor = connection.cursor()
    for line in Path(script).read_text(encoding="utf-8").splitlines():
        try:
            for row in rows_of(cursor, client, line):
                print("\t".join(map(text, row)))
        except errors.Error as error:
            print(error, file=sys.stderr)
    cursor.close()
    connection.close()


if __name__ == "__main__":
    main()
