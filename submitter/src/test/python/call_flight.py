"""Calls the Flight SQL endpoint with pyarrow. Usage: call_flight.py URL check|stall"""

import os
import sys
import time
from datetime import UTC, date, datetime
from datetime import time as time_of_day
from decimal import Decimal

import pyarrow as pa
from pyarrow import flight

TOKEN = os.environb[b"SKIPPRLAKE_TOKEN"]
client = flight.connect(sys.argv[1])


def headers(value):
    return flight.FlightCallOptions(headers=[(b"authorization", value)])


BEARER = headers(b"Bearer " + TOKEN)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    """One field of a protobuf message."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def packed(kind, *fields):
    url = "type.googleapis.com/arrow.flight.protocol.sql." + kind
    return field(1, url) + field(2, b"".join(fields))


def command(kind, *fields):
    return flight.FlightDescriptor.for_command(packed(kind, *fields))


def query(sql):
    return command("CommandStatementQuery", field(1, sql))


def read(descriptor, options=BEARER):
    info = client.get_flight_info(descriptor, options)
    table = client.do_get(info.endpoints[0].ticket, options).read_all()
    table.validate(full=True)
    assert table.schema == info.schema, (table.schema, info.schema)
    return table


def rows(kind, *fields):
    return [tuple(row.values()) for row in read(command(kind, *fields)).to_pylist()]


def check_types():
    descriptor = query(
        """SELECT *, -1.50 AS price, CAST(1.5 AS FLOAT) AS ratio, 7 AS few,
          DATE '1960-01-02' AS born,
          TIME '10:00:01' AS opens, TIMESTAMP '1960-01-01 10:00:00.123456' AS naive,
          MAP['a', 1] AS sizes, x'00ff' AS bin FROM raw.parcels ORDER BY id"""
    )
    table = read(descriptor)
    assert client.get_schema(descriptor, BEARER).schema == table.schema
    assert table.schema == pa.schema(
        {
            "id": pa.int64(),
            "depot": pa.string(),
            "seen": pa.timestamp("us", "UTC"),
            "dims": pa.struct({"h": pa.float64(), "flat": pa.bool_()}),
            "tags": pa.list_(pa.int64()),
            "price": pa.decimal128(3, 2),
            "ratio": pa.float32(),
            "few": pa.int32(),
            "born": pa.date32(),
            "opens": pa.time64("us"),
            "naive": pa.timestamp("us"),
            "sizes": pa.map_(pa.string(), pa.int32()),
            "bin": pa.binary(),
        }
    ), table.schema
    assert table.num_rows == 20_000 and len(table.to_batches()) > 1
    for number, row in enumerate(table.to_pylist()):
        full = number % 3 != 2
        assert row == {
            "id": number,
            "depot": "Leeds" if number < 1000 else f"é{number}",
            "seen": datetime(2031, 3, 9, 10, 0, 0, 123456, UTC) if full else None,
            "dims": {"h": 0.5, "flat": True} if full else None,
            "tags": [number, None] if full else None,
            "price": Decimal("-1.50"),
            "ratio": 1.5,
            "few": 7,
            "born": date(1960, 1, 2),
            "opens": time_of_day(10, 0, 1),
            "naive": datetime.fromisoformat("1960-01-01 10:00:00.123456"),
            "sizes": [("a", 1)],
            "bin": b"\x00\xff",
        }, row


def check_metadata():
    assert rows("CommandGetCatalogs") == [("skippr",)]
    assert rows("CommandGetDbSchemas", field(2, "r_w")) == [("skippr", "raw")]
    assert rows("CommandGetTableTypes") == [("TABLE",)]
    assert rows("CommandGetTables", field(1, "other")) == []
    [(*name, schema)] = rows("CommandGetTables", field(3, "par%"), field(5, 1))
    assert name == ["skippr", "raw", "parcels", "TABLE"]
    nothing = read(query("SELECT * FROM raw.parcels WHERE id < 0"))
    assert nothing.num_rows == 0 and nothing.schema == pa.ipc.read_schema(pa.py_buffer(schema))
    assert rows("CommandGetSqlInfo", field(1, 0), field(1, 3), field(1, 9999)) == [
        (0, "skipprd"),
        (3, True),
    ]
    assert len(rows("CommandGetSqlInfo")) > 80
    assert [row[0] for row in rows("CommandGetXdbcTypeInfo")][:2] == ["BOOLEAN", "BIGINT"]
    assert [row[:6] for row in rows("CommandGetXdbcTypeInfo", field(1, 3))] == [
        ("DECIMAL", 3, 38, None, None, ["precision", "scale"])
    ]
    for keys in ("PrimaryKeys", "ExportedKeys", "ImportedKeys", "CrossReference"):
        assert rows("CommandGet" + keys, field(3, "parcels")) == []


def put(options):
    writer, _ = client.do_put(command("CommandStatementUpdate"), pa.schema([]), options)
    writer.close()


def exchange(options):
    writer, reader = client.do_exchange(query("SELECT 1"), options)
    with writer:
        reader.read_all()


def refused(status, call, *arguments):
    """The class of pyarrow's error depends on the call, but its text always names the status."""
    try:
        call(*arguments)
    except (flight.FlightError, pa.ArrowException, OSError) as error:
        assert status in str(error).lower(), error
        return True
    return False


def check_token():
    listing = command("CommandGetTables")
    ticket = client.get_flight_info(query("SHOW TABLES"), BEARER).endpoints[0].ticket
    prepare = packed("ActionCreatePreparedStatementRequest", field(1, "SELECT 1"))
    calls = [
        lambda options: client.get_flight_info(listing, options),
        lambda options: client.get_schema(listing, options),
        lambda options: client.do_get(ticket, options).read_all(),
        lambda options: list(client.do_action(("CreatePreparedStatement", prepare), options)),
        lambda options: client.list_actions(options),
        lambda options: list(client.list_flights(options=options)),
        put,
        exchange,
    ]
    denied = "unauthenticated"
    for options in (None, headers(b"Bearer " + TOKEN[:-1]), headers(b"Bearer "), headers(TOKEN)):
        assert all(refused(denied, call, options) for call in calls)
    assert refused(denied, client.authenticate_basic_token, "any", "wrong")
    granted = flight.FlightCallOptions(headers=[client.authenticate_basic_token("any", TOKEN)])
    assert read(listing, granted).num_rows == 1
    assert refused("read-only", put, BEARER)
    assert refused("invalid argument", client.do_get, flight.Ticket(b"\xff"), BEARER)


def stall():
    endless = query("SELECT a.id + b.id FROM raw.parcels a, raw.parcels b")
    reader = client.do_get(client.get_flight_info(endless, BEARER).endpoints[0].ticket, BEARER)
    reader.read_chunk()
    print("stalled", flush=True)
    time.sleep(600)


if sys.argv[2] == "stall":
    stall()
else:
    check_types()
    check_metadata()
    check_token()
    print("checked")
