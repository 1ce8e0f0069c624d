"""Reads a table with PyIceberg and compares every value with the JSON Lines that it came from.

Usage: compare_with_input.py <table folder> <input folder>
"""

import json
import sys
from datetime import date, datetime
from pathlib import Path

from pyiceberg.table import StaticTable


def good_records(folder):
    for file in folder.glob("*.jsonl"):
        for line in file.read_text(encoding="utf-8").splitlines():
            try:
                record = json.loads(line)
            except json.JSONDecodeError:
                continue
            record["at"] = datetime.fromisoformat(record["at"])
            record["local"] = datetime.fromisoformat(record["local"])
            record["day"] = date.fromisoformat(record["day"])
            record.setdefault("late", None)
            record["to"].setdefault("floor", None)
            yield record


def main(table_folder, input_folder):
    table = StaticTable.from_metadata(table_folder)
    unseen = {record["id"]: record for record in good_records(Path(input_folder))}
    rows = late = 0
    for batch in table.scan().to_arrow().to_batches():
        for row in batch.to_pylist():
            record = unseen.pop(row["id"], "no such record, or one that was seen before")
            if row != record:
                sys.exit(f"The table has {row}, and the input has {record}")
            rows += 1
            late += row["late"] is not None
    print(f"format={table.metadata.format_version} rows={rows} late={late} missing={len(unseen)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
