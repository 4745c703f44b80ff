"""Keeps the linear algebra library to one thread, unless the user has asked for more.

Its threads wait for each other by spinning. That starves the window, and with one other busy program
a fit takes ten to thirty times as long.
"""

import os


def use_one_thread() -> None:
    """For every NumPy and SciPy loaded from now on, here and in child processes."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
