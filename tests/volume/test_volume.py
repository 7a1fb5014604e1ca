import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mcmason.volume import UNSET, Box
from tests.making import CHEST, volume_of

corners = st.tuples(*[st.integers(-20, 20)] * 3)
boxes = st.builds(Box.between, corners, corners)


@given(boxes, st.integers(50, 5000), st.integers(4, 20))
def test_split_and_columns_cover_a_box_once(box, most, width):
    split = list(box.split(most))
    assert max(part.cell_count for part in split) <= most
    for parts in (split, [part for _, part in box.columns(width)]):
        covered = np.zeros(box.shape, int)
        for part in parts:
            covered[part.slices(box)] += 1
        assert (covered == 1).all()


def test_laying_over_replaces_data_and_leaves_unset_cells():
    under = volume_of({(0, 0, 0): CHEST, (1, 0, 0): CHEST, (2, 0, 0): "dirt"})
    result = under.under(volume_of({(1, 0, 0): "stone", (5, 0, 0): "stone"}))
    assert [result.state_at((x, 0, 0))[10:15] for x in range(4)] == ["chest", "stone", "dirt", UNSET]
    assert list(result.block_entities) == [(0, 0, 0)]
