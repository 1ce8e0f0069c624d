"""Writes the files in ../resources/parquet, so that the tests read what other programs write."""

from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

FOLDER = Path(__file__).parent.parent / "resources" / "parquet"
NAN = float("nan")
INF = float("inf")


def write(name: str, table: Any, **options: Any) -> None:
    pq.write_table(table, FOLDER / f"{name}.parquet", store_schema=False, **options)


def scalars() -> Any:
    halves = pa.array([0x3555, 0x8001, None], pa.uint16()).view(pa.float16())
    return pa.table(
        {
            "flag": pa.array([True, False, None]),
            "i8": pa.array([-128, 127, None], pa.int8()),
            "u16": pa.array([0, 65535, None], pa.uint16()),
            "u32": pa.array([0, 2**32 - 1, None], pa.uint32()),
            "i64": pa.array([-(2**63), 2**63 - 1, None], pa.int64()),
            "u64": pa.array([0, 2**64 - 1, None], pa.uint64()),
            "f16": halves,
            "f32": pa.array([0.1, -INF, None], pa.float32()),
            "f64": pa.array([-0.0, NAN, None], pa.float64()),
            "d9": pa.array([Decimal("-0.01"), Decimal("1234.50"), None], pa.decimal128(9, 2)),
            "d50": pa.array([Decimal(10**45), Decimal("-0.5"), None], pa.decimal256(50, 1)),
            "text": pa.array(['é"\\\n\0😀', "", None]),
            "bytes": pa.array([b"\x00\xff", b"", None]),
            "day": pa.array([-719162, 2932896, None], pa.date32()),
            "t_ms": pa.array([0, 86399999, None], pa.time32("ms")),
            "t_us": pa.array([1, 36930500000, None], pa.time64("us")),
            "ts_ms": pa.array([-1, 0, None], pa.timestamp("ms")),
            "ts_us": pa.array([-1, 1517966773840001, None], pa.timestamp("us", "Asia/Tokyo")),
            "no_values": pa.array([None] * 3, pa.int32()),
            "no_type": pa.nulls(3),
        }
    )


def nested() -> Any:
    rider = pa.struct([("age", pa.int32()), ("tags", pa.list_(pa.string()))])
    return pa.table(
        {
            "grid": pa.array([[[1, None], [], None], [], None], pa.list_(pa.list_(pa.int64()))),
            "riders": pa.array([[{"age": 3, "tags": ["a"]}, None, {}], None, []], pa.list_(rider)),
            "map": pa.array([[(1, "x"), (2, None)], [], None], pa.map_(pa.int32(), pa.string())),
        }
    )


def counting() -> Any:
    rows = range(300)
    return pa.table(
        {
            "n": list(rows),
            "word": [None if n % 7 == 0 else f"w{n % 3}" for n in rows],
            "list": [[n] * (n % 3) for n in rows],
        }
    )


def awkward() -> Any:
    names = ["a", "a", "a_2", "x.y", "", 'q"\n', "ns", "ns_nanos", "list", "far", "bad"]
    columns = [pa.array([n, None, None]) for n in range(6)] + [
        pa.array([-1, None, None], pa.timestamp("ns")),
        pa.array([7, None, None]),
        pa.array([[1000], [1001], None], pa.list_(pa.timestamp("ns", "UTC"))),
        pa.array([None, 2932897, None], pa.date32()),
        pa.array([None, None, b"\xff"]).view(pa.string()),
    ]
    return pa.Table.from_arrays(columns, names=names)


def main() -> None:
    write("scalars", scalars(), write_statistics=False)
    write("nested", nested(), write_statistics=False)
    write("awkward", awkward(), write_statistics=False)
    write("empty", counting().slice(0, 0))
    write("brotli", counting().slice(0, 1), compression="brotli")
    times = pa.table({"ts": pa.array([-1, 253402300799999999], pa.timestamp("us"))})
    write("int96", times, use_deprecated_int96_timestamps=True)
    pages = {"row_group_size": 200, "data_page_size": 200, "write_batch_size": 50}
    for codec, version in [("none", 1), ("snappy", 2), ("gzip", 1), ("zstd", 2), ("lz4", 1)]:
        write(
            codec,
            counting(),
            compression=codec,
            data_page_version=f"{version}.0",
            use_dictionary=["word"],
            write_page_checksum=True,
            write_statistics=False,
            **pages,
        )
    duckdb.sql(
        """SELECT '00112233-4455-6677-8899-aabbccddeeff'::UUID AS id, 'b'::ENUM('a', 'b') AS choice,
        '{"a": 1}'::JSON AS doc, INTERVAL '14 months 3 days 4.5 seconds' AS span,
        -1.5::DECIMAL(4, 1) AS d4, 1.5::DECIMAL(18, 3) AS d18, -1.5::DECIMAL(38, 1) AS d38"""
    ).write_parquet(str(FOLDER / "duckdb.parquet"))


if __name__ == "__main__":
    main()
