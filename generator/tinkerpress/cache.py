"""A disk cache of results, shared between runs. Losing an entry costs only time."""

import atexit
import functools
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter
from pathlib import Path

import msgspec
import tinkerpress_content
import tinkerpress_templates
from platformdirs import user_cache_path

MAX_SIZE_BYTES = 500_000_000
CODE_DIRECTORY = Path(__file__).parent
# The code, the content and the templates: the dependencies of a result that may use any of them.
PROGRAM_DIRECTORIES = (
    CODE_DIRECTORY,
    Path(tinkerpress_content.__path__[0]),
    Path(tinkerpress_templates.__path__[0]),
)
_CHECKSUM_LENGTH = 4


def get_cache_directory() -> Path:
    """Return the directory in TINKERPRESS_CACHE, or else the platform's cache directory."""
    return Path(os.environ.get("TINKERPRESS_CACHE") or user_cache_path("tinkerpress", False))


def _iter_file_statuses(path: str) -> Iterator[os.stat_result]:
    """Yield the status of every file below the directory `path`, in a stable order."""
    for entry in sorted(os.scandir(path), key=attrgetter("name")):
        if not entry.is_dir():
            yield entry.stat()
        elif entry.name != "__pycache__":
            yield from _iter_file_statuses(entry.path)


@functools.cache
def _list_libraries() -> list[str]:
    """Return the name and version of each installed library, sooner than importlib.metadata."""
    names = os.listdir(Path(msgspec.__file__).parents[1])  # noqa: PTH208
    return sorted(name for name in names if name.endswith(".dist-info"))


@functools.cache
def _compute_fingerprint(dependencies: tuple[Path, ...]) -> bytes:
    """Return a hash of the installed libraries' versions and the files in `dependencies`.

    File metadata is read in place of contents, which is far slower. The ctime covers an installer
    that sets a fixed mtime.
    """
    files = [
        (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        for path in dependencies
        for status in (_iter_file_statuses(str(path)) if path.is_dir() else [path.stat()])
    ]
    paths = [*map(os.fsencode, dependencies)]
    return sha256(msgspec.msgpack.encode((_list_libraries(), paths, files))).digest()


def create_key(dependencies: tuple[Path, ...], *inputs: object) -> str:
    """Return the cache key of a result that is computed from `inputs`.

    `dependencies` lists the files and directories of this program that compute it.
    """
    encoded = msgspec.msgpack.encode(inputs, enc_hook=str, order="deterministic")
    return sha256(_compute_fingerprint(dependencies) + encoded).hexdigest()


def _compute_checksum(key: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_LENGTH)


def read_entry(key: str) -> bytes | None:
    """Return the cached bytes for `key`, or None if the entry is missing or fails its checksum."""
    path = get_cache_directory() / "results" / key
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # eviction goes by modification time
    checksum, data = stored[:_CHECKSUM_LENGTH], stored[_CHECKSUM_LENGTH:]
    return data if checksum == _compute_checksum(key, data) else None


def write_entry(key: str, data: bytes) -> None:
    """Store `data` under `key`. Do nothing if the cache directory is not writable."""
    directory = get_cache_directory() / "results"
    with suppress(OSError):
        # The GM's cards are cached too, so only the user may read the directory.
        directory.mkdir(0o700, parents=True, exist_ok=True)
        temporary_path = directory / f"{key}-{os.urandom(4).hex()}"
        temporary_path.write_bytes(_compute_checksum(key, data) + data)
        temporary_path.replace(directory / key)
    _schedule_eviction()


def evict_entries() -> None:
    """Delete the least recently used entries until the cache is within its size limit."""
    entries = []
    with suppress(OSError):
        for path in (get_cache_directory() / "results").iterdir():
            with suppress(OSError):  # another process is evicting too
                status = path.stat()
                entries.append((status.st_mtime, status.st_size, path))
    total_size = 0
    for _, size, path in sorted(entries, reverse=True):
        total_size += size
        if total_size > MAX_SIZE_BYTES:
            with suppress(OSError):
                path.unlink()


@functools.cache
def _schedule_eviction() -> None:
    atexit.register(evict_entries)


def get_or_compute(key: str, compute: Callable[[], bytes]) -> bytes:
    """Return the cached bytes for `key`, or call `compute` and cache its result."""
    if (data := read_entry(key)) is None:
        data = compute()
        write_entry(key, data)
    return data
