"""The built-in systems, and the registry through which a campaign gets its systems."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from importlib import import_module

lazy from tinkerpress.engine.system import AnySystem
lazy from tinkerpress.formatting import slugify
lazy from tinkerpress.i18n import cache_by_language


def _normalize_name(name: str) -> str:
    return slugify(name).replace("-", "")


class SystemRegistry(Mapping[str, "AnySystem"]):
    """Systems by id, in display order. Iteration and `in` load nothing; a look-up loads one."""

    def __init__(
        self,
        loaders: Mapping[str, Callable[[], AnySystem]],
        loaded: Mapping[str, AnySystem] | None = None,
    ) -> None:
        self._loaders, self._loaded = dict(loaders), dict(loaded or {})
        self._ids = [*self._loaders, *self._loaded]

    def __getitem__(self, system_id: str) -> AnySystem:
        if system_id not in self._loaded:
            self._loaded[system_id] = self._loaders[system_id]()
        return self._loaded[system_id]

    def __contains__(self, system_id: object) -> bool:
        return system_id in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def match_name(self, text: str) -> AnySystem | None:
        """Return the system whose id or name `text` starts with, as in "GURPS 4e"."""
        if not text or text in self:
            return self.get(text)
        key = _normalize_name(text)
        systems = self._get_systems_by_name()
        matches = (prefix for prefix in systems if key.startswith(prefix))
        return systems.get(max(matches, key=len, default=""))

    @cached_property
    def _get_systems_by_name(self) -> Callable[[], dict[str, AnySystem]]:
        return cache_by_language(self._index_systems)

    def _index_systems(self) -> dict[str, AnySystem]:
        return {
            key: system
            for system in self.values()
            for name in (system.id, system.about.name, system.about.short_name)
            if (key := _normalize_name(name))
        }

    def __repr__(self) -> str:
        return f"SystemRegistry({list(self)})"


def _import_system(package: str) -> AnySystem:
    system: AnySystem = import_module(f"{__name__}.{package}").SYSTEM
    return system


BUILTIN_LOADERS = {
    system_id: partial(_import_system, system_id.replace("-", "_"))
    for system_id in ("mad-science", "gurps", "riveted", "d20")
}
BUILTIN_SYSTEMS: SystemRegistry = SystemRegistry(BUILTIN_LOADERS)
