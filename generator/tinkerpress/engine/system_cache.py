"""Cache results that depend on a system and the active language, such as tables and sheets."""

from collections.abc import Callable

from tinkerpress import cache
from tinkerpress.i18n import get_catalog

from .system import AnySystem


def get_system_result(system: AnySystem, inputs: object, compute: Callable[[], bytes]) -> bytes:
    """Return the cached result of `compute`, which depends only on `system` and `inputs`."""
    key_inputs = system.content_digest, get_catalog().digest, inputs
    return cache.get_or_compute(cache.create_key(cache.PROGRAM_DIRECTORIES, *key_inputs), compute)
