import pytest

from mcmason.errors import InputError
from mcmason.inspect import Accuracy, Fault, accuracy, faults
from tests.making import CHEST, volume_of

ROW = [
    ("stone", "stone", Fault.NONE),
    ("air", "cave_air", Fault.NONE),
    ("stone", "air", Fault.MISSING),
    ("air", "stone", Fault.EXTRA),
    ("stone", "dirt", Fault.WRONG),
    ("oak_log[axis=x]", "oak_log[axis=y]", Fault.WRONG),
    (CHEST, "chest[facing=east]{Items:[]}", Fault.WRONG),
    ("wheat[age=1]", "wheat[age=5]", Fault.DRIFT),
]


def test_each_kind_of_error_is_counted_apart():
    want, have = (volume_of({(x, 0, 0): cell[i] for x, cell in enumerate(ROW)}) for i in (0, 1))
    found = accuracy(want, have)
    assert faults(want, have).ravel().tolist() == [fault for _, _, fault in ROW]
    assert found == Accuracy(7, 1, 1, 1, 1, 1, 1, unknown=0)
    assert (found.occupancy_error_rate, found.state_error_rate) == (2 / 7, 2 / 5)


def test_unset_cells_are_left_out_unless_they_count_as_air():
    want = volume_of({(0, 0, 0): "stone", (1, 0, 0): "stone"})
    have = want.moved_to((1, 0, 0))
    assert accuracy(want, have) == Accuracy(1, 0, 0, 0, 0, 0, 0, unknown=1)
    assert accuracy(want, have, unset_is_air=True) == Accuracy(3, 1, 1, 0, 0, 0, 0, unknown=0)
    with pytest.raises(InputError, match="limit"):
        accuracy(want, want.moved_to((10**6, 0, 10**6)), unset_is_air=True)


def test_two_empty_volumes_have_no_errors():
    air = volume_of({(0, 0, 0): "air"})
    assert accuracy(air, air).occupancy_error_rate == accuracy(air, air).state_error_rate == 0
