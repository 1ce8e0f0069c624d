import dataclasses
import re
import sys

import pytest
from support import ROOT, run

import skippr
from skippr import (
    ConfigError,
    DataSinkSkipprLakeWarehouseObjectStoreR2,
    DataSourceFile,
    DataSourceHttpClient,
    DataSourcePostgres,
    EnvRef,
    Migration,
)


def test_a_secret_takes_only_a_reference_and_the_refusal_does_not_show_it():
    for text in ("hunter2", "${HUNTER}"):
        with pytest.raises(ConfigError, match="password is a secret") as refusal:
            DataSourcePostgres(host="db", password=text)
        assert text not in str(refusal.value)
    with pytest.raises(ValueError, match="name of a variable") as refusal:
        EnvRef("hunter-2")
    assert "hunter" not in str(refusal.value)


def test_a_value_outside_a_literal_is_a_value_error():
    with pytest.raises(ValueError, match=r"format cannot be 'yaml'.*'csv'"):
        DataSourceFile(path="in", format="yaml")


def test_required_keys_are_required_keywords():
    with pytest.raises(TypeError, match="path"):
        DataSourceFile()
    with pytest.raises(TypeError, match="secret_access_key"):
        DataSinkSkipprLakeWarehouseObjectStoreR2(endpoint="https://r2.test", access_key_id="a")


def test_settings_are_frozen_values():
    tables = ["a"]
    source = DataSourcePostgres(tables=tables)
    tables.append("b")
    assert source == DataSourcePostgres(tables=["a"]) != DataSourcePostgres(tables=tables)
    with pytest.raises(dataclasses.FrozenInstanceError):
        source.host = "db"


def test_repr_hides_what_may_hold_a_key():
    source = DataSourceHttpClient(
        url="https://api.test/?key=k1", headers={"A": "k2", "B": EnvRef("B")}, method="POST"
    )
    assert repr(source) == (
        "DataSourceHttpClient(url=..., method='POST', headers={'A': ..., 'B': EnvRef('B')})"
    )


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "a\nb", 7])
def test_a_migration_stays_in_its_folder(name):
    with pytest.raises(ConfigError, match="cannot be the id"):
        Migration(name, up="ALTER TABLE p DROP COLUMN a")


def test_the_package_has_its_public_names_and_the_engines_version():
    assert str(skippr.Session) == "<class 'skippr.Session'>"
    pom = (ROOT / "pom.xml").read_text(encoding="utf-8")
    assert skippr.__version__ == re.search("<version>(.*?)<", pom)[1]


def test_mypy_rejects_each_misuse_and_nothing_else(folder, monkeypatch):
    script = """\
from pathlib import Path
from skippr import Config, DataSinkDuckdb, DataSourceFile, DataSourcePostgres, EnvRef
from skippr import Pipeline, Session
conf = Config()
source = conf.data_source("a", DataSourceFile(path=Path("in"), format="csv"))
sink = conf.data_sink("b", DataSinkDuckdb(warehouse="lake", table_namespace="raw"))
DataSourcePostgres(password=EnvRef("P"), tables=["t"])
rows: int = Session(conf.pipeline("p", Pipeline(data_source=source, data_sink=sink))).sync().rows
DataSourceFile(path="in", pth="in")  # call-arg
DataSourcePostgres(password="hunter2")  # arg-type
DataSourceFile(path="in", format="yaml")  # arg-type
Pipeline(data_source=sink)  # arg-type
Session("p")  # arg-type
"""
    (folder / "use.py").write_text(script)
    monkeypatch.setenv("MYPYPATH", str(ROOT / "python" / "src"))
    mypy = f"{sys.executable} -m mypy --config-file '{ROOT}/mypy.ini' use.py; test $? = 1"
    found = re.findall(r"(?m)^(\S+):(\d+): error: .*\[(.*)\]$", run("sh", "-c", mypy))
    assert found == [
        ("use.py", str(number), line.partition("# ")[2])
        for number, line in enumerate(script.splitlines(), 1)
        if "#" in line
    ]
