"""The top-level settings of campaign.toml."""

from typing import Annotated, Literal

from msgspec import Meta

from tinkerpress.engine.rules import Currency, Frozen
from tinkerpress.systems import BUILTIN_SYSTEMS

from .theme import Theme

FORMAT_VERSION = 1
Paper = Literal["a4", "letter"]


class SecretSettings(Frozen, frozen=True):
    """The schema of `[secrets]`. The loaded labels are the policy of `Campaign.redactors`."""

    hide: tuple[str, ...] = ()
    show: tuple[str, ...] = ()


class Settings(Frozen, frozen=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT_VERSION
    title: Annotated[str, Meta(min_length=1, max_length=80)] = "Tinkerpress"
    systems: tuple[str, ...] = tuple(BUILTIN_SYSTEMS)
    language: Annotated[str, Meta(min_length=2, max_length=20)] = "en"
    translations: Annotated[str, Meta(max_length=200)] = ""
    paper: Paper = "a4"
    currency: Currency = ""
    seed: str = "tinkerpress"
    words: Annotated[str, Meta(max_length=200)] = ""
    inventions: tuple[Annotated[str, Meta(max_length=200)], ...] = ()
    theme: Theme = Theme()
    secrets: SecretSettings = SecretSettings()
