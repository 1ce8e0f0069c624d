"""Runs the PyIceberg example of a page against `skipprd serve`, then tries what it may not.

Usage: use_rest_catalog.py <page> <url> <token> <certificate>
"""

import os
import re
import sys
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import ForbiddenError, NoSuchTableError, UnauthorizedError


def refused(error, action, *arguments, **keywords):
    try:
        action(*arguments, **keywords)
    except error:
        return
    raise AssertionError(f"{action} was not refused")


def main(page, url, token, certificate):
    os.environ.update(SKIPPRLAKE_TOKEN=token, REQUESTS_CA_BUNDLE=certificate, no_proxy="127.0.0.1")
    (example,) = re.findall(r"```python\n(.*?)```", Path(page).read_text(), re.DOTALL)
    names: dict[str, Any] = {}
    exec(example.replace("http://127.0.0.1:8181", url), names)
    catalog = names["catalog"]

    refused(UnauthorizedError, load_catalog, "none", uri=url)
    refused(UnauthorizedError, load_catalog, "wrong", uri=url, token=token + "x")
    parcels = catalog.load_table("raw.parcels")
    rows = parcels.scan().to_arrow()
    refused(ForbiddenError, catalog.create_table, "raw.copy", rows.schema)
    refused(ForbiddenError, catalog.purge_table, "raw.parcels")
    with_property = parcels.transaction().set_properties(mine="yes")
    refused(ForbiddenError, with_property.commit_transaction)

    name = ("team a", "süd", "x+y")
    catalog.create_namespace(name[:2], {"owner": "ann"})
    assert catalog.list_namespaces(name[:1]) == [name[:2]]
    numbers = pa.table({"n": [1, 2, 3], "kind": ["a/b", "..", "a/b"]})
    with catalog.create_table_transaction(name, numbers.schema) as creation:
        with creation.update_spec() as spec:
            spec.add_identity("kind")
        creation.append(numbers)
    table = catalog.load_table(name)
    table.delete("n = 1")
    table.append(numbers)
    print(sorted(catalog.load_table(name).scan().to_arrow()["n"].to_pylist()))
    catalog.purge_table(name)
    refused(NoSuchTableError, catalog.load_table, name)
    catalog.drop_namespace(name[:2])
    print(catalog.list_namespaces())


if __name__ == "__main__":
    main(*sys.argv[1:])
