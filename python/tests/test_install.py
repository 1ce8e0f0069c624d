"""The install commands of the manual, in fresh environments of the oldest Python."""

import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from support import OPENING, ROOT, feed, run

COMMANDS = re.findall(r"(?m)^pip .*", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"))


@pytest.fixture
def shell(folder):
    """Runs a line in a new environment. Only pyarrow and hatchling come from outside it."""
    python = Path(run(ROOT / "tools" / "wheel-env").strip(), "bin", "python")
    run(python, "-m", "venv", "--system-site-packages", "venv")
    variables = os.environ | {
        "PATH": f"{folder}/venv/bin:{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # As pip reads it, this switches the isolation off.
        "PIP_NO_CACHE_DIR": "1",
        "SKIPPR_BUILT_CHECKOUT": str(ROOT),
    }
    yield lambda line, **options: run("sh", "-c", line, env=variables, **options)
    shutil.rmtree(folder)


@pytest.fixture
def checkout(folder):
    """A repository of the sources as they stand, with nothing built."""
    copy = folder / "checkout"
    unwanted = shutil.ignore_patterns(".*", "target", "__pycache__", "work")
    for part in ("config", "connectors", "flink-conf", "job", "sql-gateway", "submitter"):
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("target", "test"))
    for part in ("python", "tools"):
        shutil.copytree(ROOT / part, copy / part, ignore=unwanted)
    for file in ("pom.xml", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    author = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false"
    run("sh", "-c", f"git init -q && git add -A && git {author} commit -qm Sources", cwd=copy)
    return copy


def test_the_wheel_holds_the_engine_and_the_types(shell, checkout, folder):
    """The large jars are empty, since packing them takes long. The next test runs real ones."""
    real = Path(run(ROOT / "tools" / "build").strip())
    hollow = folder / "hollow" / ".build" / real.name
    shutil.copytree(real, hollow, copy_function=lambda _, target: Path(target).touch())
    shutil.copy(real / "skipprd.jar", hollow)

    shell(f"SKIPPR_BUILT_CHECKOUT={folder / 'hollow'} {COMMANDS[2]}", cwd=checkout)

    [wheel] = checkout.glob("skippr_flink-*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name.removeprefix("skippr/") for name in archive.namelist()}
        [metadata] = (archive.read(name) for name in names if name.endswith("/METADATA"))
        licences = archive.read("skippr/_jars/THIRD-PARTY.txt").decode()
    assert set(re.findall(r"(?m)^(\S+\.jar) \| ", licences)) == {
        Path(name).name for name in names if re.match(r"_jars/lib/(?!skippr-flink-)", name)
    }
    assert {"py.typed", "_generated.pyi", "_jars/skipprd-job.jar"} <= names
    launcher = (ROOT / "submitter" / "src" / "main" / "dist").iterdir()
    assert {f"_jars/{file.name}" for file in launcher} <= names
    assert re.search(rb"Requires-Dist: pandas; extra == .pandas.", metadata)


def test_a_git_url_installs(shell, checkout):
    shell(COMMANDS[1], cwd=checkout)

    shutil.rmtree(checkout)
    feed("a", {"id": 1}, {"id": 2})
    script = """
import skippr, sys
assert skippr.__file__.startswith(sys.prefix) and sys.version_info[:2] == (3, 10)
conf.save()
print(run.sync(once=True).rows, run.query("SELECT sum(id) AS n FROM p").to_pylist())
"""
    Path("use.py").write_text(OPENING + script)
    assert shell("python use.py") == "2 [{'n': 3}]\n"
    assert '"rows":[["1"],["2"]]' in shell("skipprd df --pipeline p")
