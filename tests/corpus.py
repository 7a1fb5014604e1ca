"""The corpus of real files, which lives beside the checkout and is only ever read in place."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = SHARED / "corpus"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus in ../shared is absent")


def manifest(keep=lambda entry: True):
    """Manifest entries as pytest parameters, or one skipped parameter without the corpus."""
    if not CORPUS.is_dir():
        return [pytest.param(None, marks=needs_corpus)]
    entries = json.loads((CORPUS / "manifest.json").read_text())["files"]
    return [pytest.param(entry, id=entry["path"].partition("/")[2]) for entry in entries if keep(entry)]
