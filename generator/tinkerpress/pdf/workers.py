"""A pool of worker processes, which all the jobs in one `share_workers` block use."""

import atexit
import gc
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
lazy from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process
lazy from threading import Thread

from tinkerpress.errors import create_error

_MAX_WORKERS = 8


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _initialize_worker() -> None:
    """Ignore SIGINT, which the parent process handles, and exit when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    # Layout allocates millions of objects and frees few, so collect rarely, and not at exit.
    gc.set_threshold(600_000, 50, 50)
    atexit.register(gc.freeze)


class WorkerPool:
    """Up to `size` processes. None starts until there is a task for it."""

    def __init__(self) -> None:
        self.size = min(os.cpu_count() or 1, _MAX_WORKERS)
        self.executor: ProcessPoolExecutor | None = None

    def map[T, R](self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Start `function` on each of `items` now, and return an iterator over the results."""
        # Spawned workers behave the same on every platform, and are safe in a threaded process.
        self.executor = self.executor or ProcessPoolExecutor(
            self.size, get_context("spawn"), _initialize_worker
        )
        return self.executor.map(function, items)


_shared_pool = ContextVar[WorkerPool]("shared_pool")


@contextmanager
def share_workers() -> Iterator[WorkerPool]:
    """Yield the pool of the enclosing `share_workers` block, or one that ends with this block."""
    outer_pool = _shared_pool.get(None)
    pool = outer_pool or WorkerPool()
    try:
        with _shared_pool.set(pool):
            yield pool
    except BrokenProcessPool:
        message = "A process that was laying out pages was stopped, perhaps for lack of memory."
        raise create_error(message, "Nothing was changed. Run the command again.") from None
    finally:
        if pool.executor and not outer_pool:
            pool.executor.shutdown(cancel_futures=True)
