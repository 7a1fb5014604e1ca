"""mcmason beside a server that really runs as another user."""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from mcmason.formats import write_sponge
from mcmason.volume import UNSET, Volume
from tests.deploy.tools import ROOT, environment, run

pytestmark = pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can act as other users"
)

OWNER, STRANGER = 41_001, 41_002


class Host:
    """A folder that every user can reach, and a way to run mcmason in it as any of them."""

    def __init__(self, folder):
        self.folder, self.server = folder, folder / "server"
        self.cube = folder / "cube.schem"
        write_sponge(
            Volume((0, 0, 0), (UNSET, "minecraft:stone"), np.ones((2, 2, 2), np.uint16), 4671), self.cube
        )
        self.cube.chmod(0o644)
        self.python = self._shared_python()

    def owned_folder(self, name, uid):
        (self.folder / name).mkdir(exist_ok=True)
        os.chown(self.folder / name, uid, uid)
        return self.folder / name

    def as_user(self, uid):
        home = self.owned_folder(f"home-{uid}", uid)
        path = os.pathsep.join([str(ROOT / "daemon"), *site.getsitepackages()])
        env = environment(PYTHONPATH=path, HOME=home, NUMBA_CACHE_DIR=home, TMPDIR=home)
        # The strictest umask, so that only modes set on purpose let another user in.
        return {"user": uid, "group": uid, "extra_groups": [], "umask": 0o077, "cwd": home, "env": env}

    def mcmason(self, uid, *words, expect=0):
        command = (self.python, "-m", "mcmason", *words, "--server", self.server, "--json")
        answer = json.loads(run(*command, expect=expect, **self.as_user(uid)).stdout)
        return answer["result"] if answer["ok"] else answer["error"]

    def build(self, uid, *words, expect=0):
        options = ("--at", "0,-61,0", "--placer", "template")
        return self.mcmason(uid, "build", self.cube, *options, *words, expect=expect)

    def doctor(self, uid, *words, expect=0):
        checks = self.mcmason(uid, "doctor", *words, expect=expect)["checks"]
        return {check["name"]: check["outcome"] for check in checks}

    def owners(self):
        return {path.lstat().st_uid for path in self.server.rglob("*")}

    def _shared_python(self):
        """Ours may live in root's home; the system's serves if it is the same version."""
        for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
            with suppress(OSError):
                probe = run(
                    python, "-c", "import mcmason.errors, lz4.block", expect=None, **self.as_user(OWNER)
                )
                if not probe.returncode:
                    return python
        return pytest.skip("no other user can run this Python and read this checkout")


@pytest.fixture(scope="module")
def machine():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users
        Path(folder).chmod(0o755)
        yield Host(Path(folder))


@pytest.fixture
def host(machine):
    command = [machine.python, "-m", "mcmason", "sandbox", machine.owned_folder("server", OWNER)]
    options = machine.as_user(OWNER) | {"umask": 0o022}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as sandbox:
        try:
            assert any(line.startswith("ready") for line in sandbox.stdout)
            yield machine
        finally:
            sandbox.terminate()
    shutil.rmtree(machine.server)


def test_the_servers_user_builds_and_keeps_the_state_private(host):
    assert host.build(OWNER)["verified"]
    assert host.owners() == {OWNER}
    assert (host.server / "mcmason").stat().st_mode & 0o077 == 0
    assert "server's user" in host.mcmason(STRANGER, "history", expect=2)["hint"]


def test_root_is_refused_before_it_leaves_anything(host):
    assert f"sudo -u '#{OWNER}'" in host.build(0, expect=2)["hint"]
    assert host.doctor(0, expect=2)["state folder"] == "problem"
    assert not (host.server / "mcmason").exists()
    assert host.owners() == {OWNER}


def test_root_with_its_state_elsewhere_hands_templates_to_the_owner(host):
    result = host.build(0, "--state", host.folder / "state-of-root")
    assert result["verified"]
    assert result["placing_commands"] == {"template": 1}
    assert (host.server / "world/generated/mcmason").is_dir()
    assert host.owners() == {OWNER}


def test_doctor_names_what_another_user_may_not_do(host):
    outcomes = host.doctor(STRANGER, "--state", host.owned_folder("state", STRANGER))
    assert (outcomes["templates"], outcomes["same server"]) == ("warning", "ok")

    (host.server / "world/region/r.0.0.mca").chmod(0o600)
    outcomes = host.doctor(STRANGER, expect=2)
    assert outcomes["region files"] == outcomes["state folder"] == "problem"


def test_doctor_names_a_journal_that_root_restored(host):
    host.mcmason(OWNER, "history")
    os.chown(host.server / "mcmason/journal.sqlite", 0, 0)
    (host.server / "mcmason/journal.sqlite").chmod(0o644)
    assert host.doctor(OWNER, expect=2)["state folder"] == "problem"
