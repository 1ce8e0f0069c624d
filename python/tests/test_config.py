import json
import pickle
from pathlib import Path

import pytest

from skippr import (
    AggregateMeasure,
    Cdc,
    CdcKeys,
    Config,
    ConfigError,
    DataSinkDuckdb,
    DataSourceFile,
    DataSourceHttpClient,
    DataSourceS3,
    LocalStorage,
    Pipeline,
    S3Storage,
    Session,
    SledStore,
    Transform,
    TransformAggregate,
)

SAVED = """\
# Scans from the depots.
pipelines:
  p:
    data_source: data_sources.in # The only one.
data_sources:
  in:
    File:
      path: in
      format: csv
"""


def saved(name="skippr.yml", text=SAVED):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def test_a_known_name_merges_and_only_save_writes():
    file = saved()
    conf = Config.discover()

    conf.data_source("in", DataSourceFile(path=Path("other"), delimiter=";"))

    wanted = SAVED.replace("path: in", "path: other") + "      delimiter: ;\n"
    assert conf.to_yaml().replace('";"', ";") == wanted
    assert file.read_text() == SAVED
    assert conf.save().read_text() == conf.to_yaml() != SAVED


def test_a_save_keeps_what_others_wrote_meanwhile_and_the_files_encoding():
    file = saved()
    conf = Config.discover().workspace("depot")
    theirs = SAVED.replace("csv", "tsv")
    file.write_text(theirs, encoding="utf-16", newline="\r\n")

    conf.save()

    wanted = theirs + "skippr:\n  workspace: depot\n"
    assert file.read_bytes() == wanted.replace("\n", "\r\n").encode("utf-16")
    assert conf.to_yaml() == wanted


def test_saving_elsewhere_copies_or_merges_and_leaves_the_config_its_own_file():
    file = saved()
    other = saved("other.yml", "data_sources:\n  in:\n    File: {path: old, delimiter: tab}\n")
    conf = Config.load(file)

    assert conf.save("new/copy.yaml").read_text() == SAVED
    merged = conf.save(other).read_text()

    assert "{path: in, delimiter: tab, format: csv}" in merged
    assert "data_source: data_sources.in" in merged
    assert conf.path == file.absolute()
    saved("s3.yml", "data_sources:\n  in:\n    S3: {s3_bucket: bucket, s3_prefix: a}\n")
    with pytest.raises(ConfigError, match="already uses S3, not File"):
        conf.save("s3.yml")


def test_discover_without_a_file_saves_to_skippr_yml(folder):
    conf = Config.discover().storage(S3Storage("bucket")).storage(LocalStorage()).store(SledStore())

    assert conf.save() == folder / "skippr.yml"
    assert conf.path.read_text() == (
        "skippr:\n  skipprd_el_storage_mode: local\n  store:\n    type: sled\n"
    )


@pytest.mark.parametrize("name", ["skipprd.json", "skipprd.toml"])
def test_json_and_toml_are_read_but_not_written(name):
    document = {
        "pipelines": {"p": {"data_source": "data_sources.in", "sync_frequency_seconds": 5}},
        "data_sources": {"in": {"File": {"path": "007"}}},
    }
    toml = '[pipelines.p]\ndata_source = "data_sources.in"\nsync_frequency_seconds = 5\n'
    toml += '[data_sources.in.File]\npath = "007"\n'
    saved(name, json.dumps(document) if name.endswith("json") else toml)
    conf = Config.discover()

    assert Session(conf.get_pipeline("p")).doctor()["ok"]
    for path in (None, "other.json", "other.toml"):
        with pytest.raises(ConfigError, match="not a YAML"):
            conf.save(path)
    assert conf.save("skippr.yml").read_text() == (
        "pipelines:\n  p:\n    data_source: data_sources.in\n    sync_frequency_seconds: 5\n"
        'data_sources:\n  in:\n    File:\n      path: "007"\n'
    )


def test_a_refused_change_changes_nothing(folder):
    conf = Config.load(saved())
    source = conf.get_data_source("in")
    sink = conf.data_sink("a", DataSinkDuckdb(warehouse="lake", table_namespace="raw"))
    before = conf.to_yaml()
    foreign = Config().data_source("in", DataSourceFile(path="in"))
    twin = DataSinkDuckdb(warehouse="lake", table_namespace="raw")
    lone = Transform(batch_time_unit="day")

    for words, change in {
        "already uses File": lambda: conf.data_source(
            "in", DataSourceS3(s3_bucket="bucket", s3_prefix="a")
        ),
        "same table namespace": lambda: conf.data_sink("b", twin),
        "another Config": lambda: conf.pipeline("q", Pipeline(data_source=foreign)),
        "needs batch_time_fields": lambda: conf.pipeline(
            "q", Pipeline(data_source=source, transform=lone)
        ),
        "expected a list": lambda: conf.data_source("in", DataSourceFile(path="a", null_values="")),
        "path cannot hold a set": lambda: conf.data_source("in", DataSourceFile(path={"a"})),
        "must be an unresolved": lambda: conf.data_source(
            "api", DataSourceHttpClient(url="https://a.test", auth={"token": "hunter2"})
        ),
        "'q' not found.*has: 'p'": lambda: conf.get_pipeline("q"),
        "does not exist": lambda: Config.load("absent.yml"),
        "not valid YAML.*bad.yml:2": lambda: Config.load(saved("bad.yml", "a: b\n c: d\n")),
    }.items():
        with pytest.raises(ConfigError, match=words) as refusal:
            change()
        assert "hunter2" not in str(refusal.value)
    for wrong in ("data_sources.in", sink):
        with pytest.raises(TypeError, match="takes a DataSourceRef"):
            conf.pipeline("q", Pipeline(data_source=wrong))
    with pytest.raises(TypeError, match="takes a PipelineRef, not a str"):
        Session("p")

    assert conf.to_yaml() == before
    assert not (folder / "logs").exists()


def test_a_pipelines_blocks_are_written_under_their_keys():
    conf = Config()
    source = conf.data_source("in", DataSourceFile(path="in"))
    failed = conf.deadletter_sink("bad", DataSinkDuckdb(warehouse="lake", table_namespace="bad"))
    totals = TransformAggregate(
        id="by_hub", key_fields=["hub"], measures={"n": AggregateMeasure(count="*")}
    )
    transform = Transform(flatten_events=True, aggregates=[totals])
    conf.pipeline("p", Pipeline(data_source=source, deadletter_sink=failed, transform=transform))
    conf.pipeline("p", Pipeline(data_source=source, max_deadletter_ratio=1e-5))
    keys = Cdc(default=CdcKeys(business_key_columns=["id"]))

    assert conf.to_yaml().startswith("""\
pipelines:
  p:
    data_source: data_sources.in
    deadletter_sink: deadletter_sinks.bad
    transform:
      flatten_events: true
      aggregates:
        - {id: by_hub, key_fields: [hub], measures: {"n": {count: "*"}}}
    max_deadletter_ratio: 0.00001
""")
    with pytest.raises(ConfigError, match="cdc block cannot go with type: ingest"):
        conf.pipeline("p", Pipeline(data_source=source, type="ingest", cdc=keys))


def test_a_session_resolves_its_own_references_and_no_others(monkeypatch):
    text = SAVED.replace("path: in", "path: ${OWN}").replace(
        "data_sources:\n",
        "  q: {data_source: data_sources.other}\n  r: {data_source: data_sources.gone}\n"
        "data_sources:\n  other: {File: {path: '${ABSENT}', format: '${WRONG}'}}\n",
    )
    conf = Config.load(saved("site/skippr.yml", text))
    monkeypatch.setenv("WRONG", "no format")

    with pytest.raises(ValueError, match=r"references \$\{OWN\}") as refusal:
        Session(conf.get_pipeline("p"))
    assert "ABSENT" not in str(refusal.value)
    with pytest.raises(ValueError, match="'gone' is not defined"):
        Session(conf.get_pipeline("r"))
    saved("site/.env", "OWN=in\n")
    assert Session(conf.get_pipeline("p")).doctor()["ok"]


def test_a_repr_names_the_parts_and_only_a_ref_can_be_pickled():
    conf = Config()
    source = conf.data_source("api", DataSourceHttpClient(url="https://a.test/?key=hunter2"))
    pipeline = conf.pipeline("p", Pipeline(data_source=source))
    run = Session(pickle.loads(pickle.dumps(pipeline)))

    assert repr((conf, source, run)) == (
        "(Config(pipelines=['p'], data_sources=['api']), DataSourceRef('api'), Session('p'))"
    )
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(run)


@pytest.mark.parametrize(("name", "text"), [("a.toml", ""), ("a.json", "{}"), ("a.yml", "")])
def test_an_empty_file_is_an_empty_config(name, text):
    assert Config.load(saved(name, text)).to_yaml() == ""
