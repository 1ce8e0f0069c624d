"""Moves inputs into MinIO and results out of it.

Arrow and PyIceberg are imported on use: call these in a process of their own.
"""

from pathlib import Path
from typing import Any

from harness import servers
from harness.errors import BenchError
from harness.servers import Ports

INPUT = "input"
LOG = "log"
LAKE = "lake"


def fill(ports: Ports, files: list[Path]) -> None:
    """Creates the three buckets, and uploads the files to the first."""
    from pyarrow import fs

    store = file_system(ports)
    for bucket in (INPUT, LOG, LAKE):
        store.create_dir(bucket)
    for file in files:
        fs.copy_files(str(file), f"{INPUT}/{file.name}", destination_filesystem=store)


def download(ports: Ports, table: str, folder: Path) -> None:
    """Fetches the data files of the newest version of a table in the lake's bucket."""
    from pyarrow import fs
    from pyiceberg.table import StaticTable

    store = file_system(ports)
    listing = store.get_file_info(fs.FileSelector(f"{LAKE}/{table}/metadata", allow_not_found=True))
    versions = [file.path for file in listing if file.path.endswith(".metadata.json")]
    if not versions:
        raise BenchError(f"There is no Iceberg table at s3://{LAKE}/{table}")
    access = iceberg_properties(ports)
    folder.mkdir()
    tasks = StaticTable.from_metadata(f"s3://{max(versions)}", access).scan().plan_files()
    for number, task in enumerate(tasks):
        key = task.file.file_path.removeprefix("s3://")
        fs.copy_files(key, str(folder / f"{number}.parquet"), source_filesystem=store)


def iceberg_properties(ports: Ports) -> dict[str, str]:
    return {
        "s3.endpoint": f"http://127.0.0.1:{ports.s3}",
        "s3.region": "us-east-1",
        "s3.access-key-id": servers.KEY,
        "s3.secret-access-key": servers.SECRET,
    }


def file_system(ports: Ports) -> Any:
    from pyarrow import fs

    return fs.S3FileSystem(
        access_key=servers.KEY,
        secret_key=servers.SECRET,
        region="us-east-1",
        scheme="http",
        endpoint_override=f"127.0.0.1:{ports.s3}",
        allow_bucket_creation=True,
    )
