"""NumPy on one thread. Its default pool spins between calls and is slower on matrices this small."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["Flags", "Floats", "Integers", "environment", "np", "unit"]


@contextmanager
def environment(name: str, value: str) -> Iterator[None]:
    """Set a variable that a library reads as it loads, without passing it on to macros."""
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = before


with environment("OPENBLAS_NUM_THREADS", "1"):
    import numpy as np
    from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


def unit(vectors: Floats) -> Floats:
    """Each vector scaled to length one."""
    scaled: Floats = vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return scaled
