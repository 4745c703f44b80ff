import gc

import numpy as np
import psutil
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.table import Column, Table
from workbench.jobs.transport import (
    MOST_PICKLED_BYTES,
    pack_reply,
    pack_request,
    unpack_reply,
    unpack_request,
)

LAYOUTS = [np.asarray, np.transpose, lambda array: array[::2], np.ravel]
ARRAYS = st.tuples(
    st.integers(0, 3000),
    st.integers(1, 301),
    st.sampled_from(["f8", "i4", "?", "U1"]),
    st.sampled_from(LAYOUTS),
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(ARRAYS, max_size=5))
def test_arrays_of_any_kind_come_back_equal(tmp_path_factory, kinds):
    folder, random = tmp_path_factory.mktemp("shared"), np.random.default_rng(0)
    sent = [lay(random.integers(9, size=(n, d)).astype(dtype)) for n, d, dtype, lay in kinds]
    back = unpack_reply(pack_reply(unpack_request(pack_request(sent, folder, set())), folder))
    for one, other in zip(sent, back, strict=True):
        assert one.dtype == other.dtype and other.flags.aligned and np.array_equal(one, other)


def test_a_wide_table_takes_one_file_which_goes_with_the_table(tmp_path):
    table = Table([Column.of_numbers(f"x{at}", np.full(1000, at)) for at in range(1500)])
    request = pack_request(table, tmp_path, set())
    assert len(request) < 2 * MOST_PICKLED_BYTES
    open_before = len(psutil.Process().open_files())
    arrived = unpack_request(request)
    assert [column.values[-1] for column in arrived.columns] == list(range(1500))
    assert len(psutil.Process().open_files()) <= open_before + 1
    pack_request(table, tmp_path, set())  # to a second worker
    assert len(list(tmp_path.iterdir())) == 1
    unpack_request(pack_request(Table(()), tmp_path, set()))
    del table, arrived
    gc.collect()
    assert not list(tmp_path.iterdir())
