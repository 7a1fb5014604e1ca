"""Running the outside programs that the deployment tests lean on."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def environment(**extra):
    """Ours, without settings that would point mcmason at the developer's server or checkout."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MCMASON_", "PYTHONPATH"))}
    return inherited | {name: str(value) for name, value in extra.items()}


def run(*command, expect=0, env=None, **options):
    """The finished process. It fails the test unless the exit code is `expect`, or that is None."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=env or environment(), **options
    )
    assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done
