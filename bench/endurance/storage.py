"""The two places for a log and a lake, and the ways in which each fails."""

import json
import os
import re
import resource
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, Request, build_opener

from pyarrow import fs

from endurance import volumes
from endurance.proxy import Fate, Proxy
from endurance.schedule import Step
from harness import buckets, servers

PIPELINES = ("parcels", "shop")

_ENTRY = re.compile(r"/(\d{20})\.json")

Injection = Callable[[Step, int], bool]
"""Takes the sync's process id, lasts as long as the fault, and says whether it struck."""


class Storage(ABC):
    lake: Mapping[str, str]
    faults: Mapping[str, Injection]
    files: fs.FileSystem
    log_root: str
    lake_root: str
    iceberg_properties: Mapping[str, str] = {}

    @abstractmethod
    def variables(self, for_sync: bool) -> dict[str, str]: ...

    @abstractmethod
    def forget_lock(self) -> None:
        """Lets a second sync start, as one on another machine could."""

    @abstractmethod
    def current_metadata(self, table: str) -> str: ...

    def heads(self) -> list[int]:
        """The number of the newest entry of each pipeline's log."""
        folders = [f"{self.log_root}/{pipeline}/entries" for pipeline in PIPELINES]
        return [max(map(int, _ENTRY.findall(" ".join(self.files_below(each))))) for each in folders]

    def files_below(self, root: str) -> list[str]:
        found = self.files.get_file_info(fs.FileSelector(root, recursive=True))
        return [file.path for file in found if file.is_file]


class Disk(Storage):
    def __init__(self, folder: Path, may_mount: bool, stack: ExitStack) -> None:
        self._log, self._lake = folder / "data", folder / "lake"
        self.lake = {"warehouse": "lake"}
        self.files = fs.LocalFileSystem()
        self.log_root, self.lake_root = str(self._log / "soak"), str(self._lake / "soak")
        self.faults = {"failing writes": _limit_files}
        if may_mount:
            for volume in (self._log, self._lake):
                volume.mkdir()
                stack.enter_context(volumes.mounted(volume))
            self.faults |= {
                "full disk of the log": lambda step, _: _fill(self._log, step),
                "full disk of the lake": lambda step, _: _fill(self._lake, step),
            }

    def variables(self, for_sync: bool) -> dict[str, str]:
        return {"WAL_STORAGE": "disk"}

    def forget_lock(self) -> None:
        for lock in self._log.glob("*/*/writer.lock"):
            lock.unlink()

    def current_metadata(self, table: str) -> str:
        versions = (self._lake / "soak" / table / "metadata").glob("v*.metadata.json")
        return str(max(versions, key=lambda file: int(file.name[1:].partition(".")[0])))


def _fill(volume: Path, step: Step) -> bool:
    with volumes.full(volume, step.dice % 4 * os.statvfs(volume).f_frsize):
        time.sleep(step.seconds)
    return True


def _limit_files(step: Step, pid: int) -> bool:
    """A write past the limit is cut short, and the next one fails."""
    _, most = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE, (step.dice % 8192, most))
    time.sleep(step.seconds)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
    return True


class S3(Storage):
    """The log and the lake are in MinIO, and the lake's catalog is in dynalite."""

    def __init__(self, ports: servers.Ports) -> None:
        buckets.fill(ports, [])
        self._ports = ports
        self._of_sync = (Proxy(ports.s3), Proxy(ports.dynamodb))
        self._of_readers = (Proxy(ports.s3), Proxy(ports.dynamodb))
        self.lake = {"warehouse": f"s3://{buckets.LAKE}", "catalog_table": "catalog"}
        self.files = buckets.file_system(ports)
        self.log_root, self.lake_root = f"{buckets.LOG}/_skippr/soak", f"{buckets.LAKE}/soak"
        self.iceberg_properties = buckets.iceberg_properties(ports)
        self.faults = {
            "storage errors": self._spoiling([Fate.REFUSED, Fate.RESET]),
            "lost replies": self._spoiling(
                [Fate.REPLY_LOST, Fate.REPLY_CUT, Fate.DONE_BUT_REFUSED], spared=("GET", "HEAD")
            ),
            "cut downloads": self._spoiling([Fate.REPLY_CUT], spared=("PUT", "POST", "DELETE")),
            "full bucket": self._spoiling(
                [Fate.NO_SPACE], spared=("GET", "HEAD", "POST", "DELETE")
            ),
        }

    def _spoiling(self, fates: Sequence[Fate], spared: Sequence[str] = ()) -> Injection:
        def inject(step: Step, _: int) -> bool:
            random = Random(step.dice)
            share = random.choice([0.3, 0.6, 1])
            spoilt: list[Fate] = []

            def rule(method: str) -> Fate:
                if method in spared or random.random() >= share:
                    return Fate.PASSED
                spoilt.append(random.choice(fates))
                return spoilt[-1]

            proxies = self._of_sync + self._of_readers if step.strikes_readers else self._of_sync
            for proxy in proxies:
                proxy.rule = rule
            time.sleep(step.seconds)
            for proxy in proxies:
                proxy.rule = None
            return bool(spoilt)

        return inject

    def variables(self, for_sync: bool) -> dict[str, str]:
        s3, dynamodb = self._of_sync if for_sync else self._of_readers
        ports = servers.Ports(s3.server_port, dynamodb.server_port)
        return ports.variables() | {"WAL_STORAGE": "s3", "SKIPPR_WAL_S3_BUCKET": buckets.LOG}

    def forget_lock(self) -> None:
        """It is in the machine's temporary directory."""

    def current_metadata(self, table: str) -> str:
        """The catalog alone knows, since a commit that failed may have left a later file."""
        request = Request(
            f"http://127.0.0.1:{self._ports.dynamodb}",
            json.dumps({"TableName": "catalog"}).encode(),
            {
                "Content-Type": "application/x-amz-json-1.0",
                "X-Amz-Target": "DynamoDB_20120810.Scan",
                "X-Amz-Date": "20310309T000000Z",
                "Authorization": "AWS4-HMAC-SHA256 Credential=a, SignedHeaders=a, Signature=a",
            },
        )
        with build_opener(ProxyHandler({})).open(request) as reply:
            items = {item["identifier"]["S"]: item for item in json.load(reply)["Items"]}
        return str(items[f"soak.{table}"]["p.metadata_location"]["S"])
