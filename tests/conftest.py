import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from workbench import blas

blas.use_one_thread()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def collecting_between_tests():
    """As in the application: a Qt object freed on a worker link's thread leaves its timers dangling."""
    from workbench.app import collect_if_due

    gc.disable()
    yield
    collect_if_due()
