"""The wheel, built from a copy of the checkout and run outside it."""

import ast
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
FOLDERS = ("alison", "cogs", "data", "models")
PRIVATE = ("data/alison.db", "alison/alison.db-wal", "cogs/config.toml")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    for name in PRIVATE:
        (source / name).write_text("private")
    (wheel,) = WheelBuilder(str(source)).build(directory=str(source / "dist"), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    return site


def test_the_wheel_holds_one_package_and_nothing_private(site):
    assert [each.name for each in site.iterdir() if each.suffix != ".dist-info"] == ["alison"]
    assert not {Path(name).name for name in PRIVATE} & {file.name for file in site.rglob("*")}


def test_the_wheel_runs_outside_the_checkout_without_torch(site, tmp_path):
    code = f"""
import sys
sys.path = [{str(site)!r}, *(each for each in sys.path if each != {str(ROOT)!r})]
sys.modules["torch"] = None
import alison.cli
assert alison.__path__ == [{str(site / "alison")!r}]
alison.cli.main()
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ALISON_", "DISCORD_"))}
    result = subprocess.run(
        [sys.executable, "-c", code, "--home", tmp_path / "home"],
        input="/imitate captain\n/doctor\n",
        capture_output=True,
        encoding="utf-8",
        cwd=tmp_path,
        env=env,
    )
    assert result.returncode == 0, result.stderr
    imitation, *checks = result.stdout.splitlines()
    assert not imitation.startswith("ok ")
    assert {line.split()[0] for line in checks} == {"ok"}
    assert any(line.split()[1] == "cogs" and "privacy" in line for line in checks)


def test_every_library_that_the_source_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = chain(project["dependencies"], *(v for k, v in project["optional-dependencies"].items() if k != "dev"))
    declared = {canonicalize_name(Requirement(each).name) for each in wanted}
    imported = set()
    for file in chain(ROOT.glob("alison/**/*.py"), ROOT.glob("cogs/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {each.name.partition(".")[0] for each in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"alison"}
    assert {
        each for each in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(each, [each])))
    } == set()
