"""A stand-in vanilla or Paper server that speaks RCON and saves real region files.

It shares no parser, NBT code or file code with the product, so that a mistake there is not mirrored here.
"""

from mcmason.sandbox.backup import Backup
from mcmason.sandbox.costs import Costs
from mcmason.sandbox.faults import Faults
from mcmason.sandbox.plugin_host import PluginName
from mcmason.sandbox.sandbox import Sandbox
from mcmason.sandbox.serve import run_sandbox
from mcmason.sandbox.versions import Flavor

__all__ = ["Backup", "Costs", "Faults", "Flavor", "PluginName", "Sandbox", "run_sandbox"]
