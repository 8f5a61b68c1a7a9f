"""Sets up a process that reads much, keeps most of it, and then ends."""

import atexit
import gc
import os
from importlib import import_module

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def prepare_for_batch_work() -> None:
    """Must come before the heavy imports."""
    # Modules, findings and the pilot's map are no garbage, and Python's default walks through them often.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if _BLAS_THREADS not in os.environ:
        # numpy starts a spinning thread for each core. Programs that we start must not inherit the limit.
        os.environ[_BLAS_THREADS] = "1"
        import_module("numpy")
        del os.environ[_BLAS_THREADS]
