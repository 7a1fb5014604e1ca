from itertools import product

from mcmason.blocks import format_state, registry


def every_state(data_version):
    for name, properties in registry(data_version).blocks.items():
        for values in product(*properties.values()):
            yield format_state(name, dict(zip(properties, values, strict=True)))
