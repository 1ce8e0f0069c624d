"""A DuckDB that fetches nothing. As a program, it runs its arguments as statements."""

import sys

import duckdb


def connect() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


if __name__ == "__main__":
    with connect() as database:
        for statement in sys.argv[1:]:
            database.execute(statement)
