"""Keeping linear algebra on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS threads spin while they wait for each other. With one core busy elsewhere, as it is whenever the bot is
    answering, a fit on two threads takes many times as long as on one."""
    import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which has to be loaded to be limited)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield
