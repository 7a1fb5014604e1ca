import gzip
import sys

from mcmason import Mason
from mcmason.sandbox import Sandbox
from tests.deploy.tools import ROOT, run

COTTAGE = ROOT / "schematics/cottage.schem"


def test_the_cottage_is_what_its_script_makes(tmp_path):
    run(sys.executable, ROOT / "scripts/make_example.py", tmp_path / "made.schem")
    # Unpacked, since zlib's output differs between its versions.
    assert gzip.decompress((tmp_path / "made.schem").read_bytes()) == gzip.decompress(COTTAGE.read_bytes())


def test_the_cottage_builds_with_no_warning(tmp_path):
    with Sandbox(tmp_path) as sandbox, Mason(tmp_path) as mason:
        result = mason.build(COTTAGE, (0, -61, 0))
        assert (result.state, result.drift, result.warnings) == ("verified", 0, [])
        assert len(sandbox.block_data((8, -59, 3))["Items"]) == 4
        assert "Cottage" in sandbox.block_data((7, -58, 9))["front_text"]["messages"]
