"""Installing as a user does, away from the checkout. The git cases install the last commit."""

import json
import sys

import pytest

from tests.deploy.tools import ROOT, run, tool

pytestmark = pytest.mark.slow

FREE_RELEASES = {"amulet-core": "1.9.32", "pymctranslate": "1.2.39"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("mcmason-*.whl")).as_uri()


@pytest.fixture
def git():
    tool("git")
    return "git+" + ROOT.as_uri().replace("file://", "file://localhost")  # older pips insist on a host


@pytest.mark.parametrize("extra", ["", "[amulet]"], ids=["plain", "amulet"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_after_installing(source, extra, request, tmp_path):
    programs = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", f"mcmason{extra} @ {request.getfixturevalue(source)}", cwd=tmp_path)

    listed = json.loads(run(programs / "pip", "list", "--format", "json").stdout)
    amulet = {
        each["name"].lower(): each["version"] for each in listed if each["name"].lower() in FREE_RELEASES
    }
    assert amulet == (FREE_RELEASES if extra else {})

    output = run(programs / "mcmason", "demo", cwd=tmp_path).stdout
    assert "are as they were" in output
    assert ("amulet-core" in output) == bool(extra)
