"""Puts the engine's jars and their launcher into the wheel and the source archive."""

import re
import subprocess
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The archive of classes is left out, since it fits only the Java and the folder that made it.
_SCRIPTS = ("skipprd", "cache-classes", "archive-classes")
_PARTS = (*_SCRIPTS, "jvm.options", "skipprd.jar", "skipprd-job.jar")
_HOME = "src/skippr/_jars"


def _libraries(build: Path) -> list[str]:
    """The jars that the engine loads. Those of a checkout's earlier builds may lie beside them."""
    with zipfile.ZipFile(build / "skipprd.jar") as jar:
        manifest = jar.read("META-INF/MANIFEST.MF").decode()
    return re.findall(r"\blib/\S+", manifest.replace("\r\n ", ""))


class EngineHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        project = Path(self.root)
        if (project / _HOME).is_dir():
            build_data["artifacts"].append(_HOME)
            return
        builder = project.parent / "tools" / "build"
        if not builder.is_file():
            raise SystemExit(
                f"The engine's sources are not beside {project}. "
                "Install from the python folder of a whole checkout."
            )
        built = subprocess.run(["bash", builder], stdout=subprocess.PIPE, text=True, check=False)
        if built.returncode:
            raise SystemExit("The engine could not be built; the reason is above.")
        if version == "editable":
            return  # The package then asks the checkout for its current build.
        home = _HOME if self.target_name == "sdist" else _HOME.removeprefix("src/")
        build = Path(built.stdout.strip())
        for part in (*_PARTS, *_libraries(build)):
            build_data["force_include"][str(build / part)] = f"{home}/{part}"
        for file in (project.parent / "LICENSE", project / "THIRD-PARTY.txt"):
            build_data["force_include"][str(file)] = f"{home}/{file.name}"
