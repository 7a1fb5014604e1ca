"""The cells that the format's original implementation gives."""

import hashlib
import json
from collections import Counter

import pytest

from mcmason.blocks import canonical, modernize
from mcmason.blueprint import expand, parse
from tests.blueprint.drawing import VERSION, cells
from tests.corpus import SHARED

CASES = SHARED / "reference" / "blueprint-cases.json"


def cases():
    if not CASES.is_file():
        return [pytest.param(None, marks=pytest.mark.skip(reason="the cases in ../shared are absent"))]
    return [pytest.param(case, id=case["name"]) for case in json.loads(CASES.read_text())]


@pytest.mark.parametrize("case", cases())
def test_same_cells_as_the_original(case):
    expected = case["expected"]
    expansion = expand(parse(json.dumps(case["input"])), VERSION)
    # The original keeps a block as it was spelled, where a volume has it complete.
    spelling = {modernize(canonical(each), VERSION, VERSION): each for each in expected["counts"]}
    found = {at: spelling[state] for at, state in cells(expansion).items()}
    text = "".join(f"{x},{y},{z},{state}\n" for (x, y, z), state in sorted(found.items()))

    assert Counter(found.values()) == expected["counts"]
    assert expansion.volume.box == (tuple(expected["min"]), tuple(expected["max"]))
    assert hashlib.sha256(text.encode()).hexdigest() == expected["sha256"]
    assert ((expansion.owners >= 0) == expansion.volume.is_set).all()
