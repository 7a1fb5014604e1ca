"""The blueprints in schematics/, and the documents in the manual."""

import re
from pathlib import Path

import pytest

from mcmason.blocks import data_version_of
from mcmason.blueprint import OPERATIONS, expand, lint, parse, score

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = sorted((ROOT / "schematics" / "blueprints").glob("*.json"))


def test_there_are_fourteen():
    assert len(EXAMPLES) == 14


@pytest.mark.parametrize("release", ["1.19.4", "26.1"])
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_has_no_warning(path, release):
    expansion = expand(parse(path.read_bytes()), data_version_of(release))
    findings = lint(expansion)
    assert expansion.warnings == ()
    assert [each.message for each in findings if each.level == "warn"] == []
    assert score(findings) >= 90


def test_the_manual_names_every_key_and_its_documents_expand():
    manual = (ROOT / "docs" / "blueprints.md").read_text(encoding="utf-8")
    keys = {word for op, model in OPERATIONS.items() for word in (op, *model.model_fields)}
    assert keys <= set(re.findall(r"`(\w+)`", manual))
    documents = re.findall(r"```json\n(\{.*?)```", manual, re.DOTALL)
    assert {expand(parse(text), data_version_of("26.1")).warnings for text in documents} == {()}
