"""Reads `setup` and `queries` from the first file, and writes each query's rows to the second.

Values are written as DifferentialIT spells them.
"""

import json
import struct
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb


def spell(value):
    match value:
        case None | str():
            return value
        case bool():
            return str(value).lower()
        case float():
            return "NaN" if value != value else "double " + struct.pack(">d", value).hex()
        case int() | Decimal():
            text = f"{Decimal(value):f}"
            return text.rstrip("0").rstrip(".") if "." in text else text
        case bytes():
            return value.hex()
        case datetime():
            since = value.replace(tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)
            return f"{since // timedelta(microseconds=1)} us"
        case date():
            return value.isoformat()
        case time():
            return spell(datetime.combine(date(1970, 1, 1), value))
        case dict():
            return spell(list(value.values()))
        case _:
            return [spell(each) for each in value]


def answer(database, query):
    try:
        table = database.execute(query).to_arrow_table()
    except duckdb.Error as error:
        sys.exit(f"{query}\n{error}")
    return spell(list(zip(*(column.to_pylist() for column in table.columns), strict=True)))


asked = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as database:
    # Its optimizer must not share a mistake with Flink's.
    database.execute("SET TimeZone = 'UTC'; PRAGMA disable_optimizer")
    for statement in asked["setup"]:
        database.execute(statement)
    answers = [answer(database, query) for query in asked["queries"]]
Path(sys.argv[2]).write_text(json.dumps(answers), encoding="utf-8")
