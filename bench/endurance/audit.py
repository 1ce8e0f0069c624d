"""What must hold once the faults are over and the last sync has drained."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from pyiceberg.manifest import ManifestFile
from pyiceberg.table import StaticTable

from endurance.readers import Session
from endurance.site import TABLES, Site
from harness.errors import BenchError

# For both logs together. Segments are counted apart, since each deadletter may keep one.
_MOST_LOG_FILES = {"entries": 400, "summaries": 4, "floor": 4, "pins": 8, "other": 6}
_MOST_ORPHANS_PER_FAULT = 4


def contents(site: Site, session: Session) -> Iterator[str]:
    """PyIceberg must read exactly the model's rows."""
    for name, model in zip(TABLES, (site.parcels.rows(), site.accounts.rows()), strict=True):
        rows = _open(site, name).scan().to_arrow().to_pylist()
        _compare(name, map(_text, rows), map(_text, model))
        yield f"{name}: {len(rows):,} rows, equal to the model"
    found = [record for (record,) in session.rows("SELECT record FROM parcels._dl_parcels")]
    _compare("the deadletters", found, site.parcels.bad_lines)
    yield f"deadletters: {len(found):,}, one for each bad line"


def leftovers(site: Site, faults: int) -> Iterator[str]:
    """Call it when no process runs."""
    log = Counter(_kind(file) for file in site.storage.files_below(site.storage.log_root))
    yield f"files of the logs: {dict(log)}"
    most = _MOST_LOG_FILES | {"segments": len(site.parcels.bad_lines)}
    if excess := {kind: count for kind, count in log.items() if count > most[kind]}:
        raise BenchError(f"The logs keep too many files: {excess}")

    tables = [_open(site, name) for name in TABLES]
    stored = {PurePosixPath(file).name for file in site.storage.files_below(site.storage.lake_root)}
    named = {PurePosixPath(file).name for table in tables for file in _named_files(table)}
    if missing := named - stored:
        raise BenchError(f"The tables name files that are gone: {missing}")
    orphans = stored - named - {"version-hint.text"}
    site.journal.note("soak", f"Orphans: {sorted(orphans)}")
    yield f"files of the lake: {len(named)} in use, {len(orphans)} left for upkeep's next sweep"
    if len(orphans) > _MOST_ORPHANS_PER_FAULT * faults:
        raise BenchError(f"The lake has {len(orphans)} orphans after {faults} faults")

    temporary = [file for file in site.folder.glob("tmp/*/**/*") if file.is_file()]
    if litter := [str(file) for file in temporary if file.stat().st_size]:
        raise BenchError(f"{len(litter)} temporary files are left, such as {litter[:5]}")


def is_compacted(site: Site, table: str) -> bool:
    summaries = [snapshot.summary for snapshot in _open(site, table).snapshots()]
    return any(summary and summary.operation.value == "replace" for summary in summaries)


def _open(site: Site, table: str) -> StaticTable:
    storage = site.storage
    location = storage.current_metadata(table)
    return StaticTable.from_metadata(location, dict(storage.iceberg_properties))


def _named_files(table: StaticTable) -> Iterator[str]:
    yield table.metadata_location
    yield from (entry.metadata_file for entry in table.metadata.metadata_log)
    manifests: dict[str, ManifestFile] = {}
    for snapshot in table.snapshots():
        yield snapshot.manifest_list
        manifests |= {each.manifest_path: each for each in snapshot.manifests(table.io)}
    for path, manifest in manifests.items():
        yield path
        yield from (entry.data_file.file_path for entry in manifest.fetch_manifest_entry(table.io))


def _kind(file: str) -> str:
    folder = PurePosixPath(file).parent.name
    return folder if folder in (*_MOST_LOG_FILES, "segments") else "other"


def _text(row: Mapping[str, object]) -> str:
    return json.dumps({name: row[name] for name in sorted(row) if row[name] is not None})


def _compare(what: str, found: Iterable[str], wanted: Iterable[str]) -> None:
    have, want = Counter(found), Counter(wanted)
    if have != want:
        lost, surplus = list((want - have).elements()), list((have - want).elements())
        raise BenchError(
            f"Of {what}, {len(lost)} are lost, such as {lost[:3]}, "
            f"and {len(surplus)} are doubled or wrong, such as {surplus[:3]}"
        )
