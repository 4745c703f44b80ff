"""Names for the array types that signatures use."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view in C order, so that a kernel compiles once whoever calls it."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
