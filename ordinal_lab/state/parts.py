"""A user's work is a `State`: frozen parts, each a group of settings that are declared once.

Links, files, controls, validation, undo, the browser's copy and the cache's key all follow from those declarations.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar, cast

from ordinal_core.data import documents
from ordinal_core.errors import InputError
from ordinal_lab.state.fields import Field
from ordinal_lab.state.files import File, Files, MissingFileError

Value = TypeVar("Value")
AnyPart = TypeVar("AnyPart", bound="Part")


@dataclass(frozen=True)
class Setting:
    """`name` is its name in links, files and events; by default the attribute's.

    `fit` says that a model depends on it, which puts it into the cache's key and makes a change a step of undo.
    A link holds it if it is `linked` and differs from the default, or is `always` written.
    `captions` explain each value of a choice.
    """

    field: Field
    label: str = ""
    name: str = ""
    fit: bool = False
    linked: bool = True
    always: bool = False
    help: str | None = None
    captions: Mapping[str, str] | None = None
    attribute: str = ""


def setting(default: Value, kind: Field, label: str = "", **options: Any) -> Value:
    """Declare an attribute of a part. `options` are those of `Setting`."""
    return field(default=default, metadata={"setting": Setting(kind, label, **options)})


@dataclass(frozen=True)
class Part:
    """The state has one value of a part, or one in each scope if it is `scoped`. The class's name is saved with it.

    The settings of a part that is `in_scene` go into scene files, and into the link of every page.
    A `lasting` part is shared by all tabs of a browser, and outlasts them. It must name no file.
    """

    scoped: ClassVar[bool] = False
    in_scene: ClassVar[bool] = False
    lasting: ClassVar[bool] = False

    @cached_property
    def for_fit(self) -> Self:
        """With the default for everything that no model depends on."""
        return default(type(self)).with_fit_of(self)

    def with_fit_of(self, other: Self) -> Self:
        fitted = (each.attribute for each in declared(type(self)).values() if each.fit)
        return replace(self, **{attribute: getattr(other, attribute) for attribute in fitted})

    def merged(self, base: Self, theirs: Self) -> Self:
        """Combine this tab's changes to a lasting part with another tab's. Both tabs began from `base`.

        Merging the same change twice must give the same result as merging it once.
        """
        attributes = [each.attribute for each in declared(type(self)).values()]
        changes = {name: getattr(self, name) for name in attributes if getattr(self, name) != getattr(base, name)}
        return replace(theirs, **changes)

    def value(self, name: str) -> Any:
        return getattr(self, declared(type(self))[name].attribute)

    def updated(self, values: Mapping[str, Any], faults: list[str] | None = None, only_linked: bool = True) -> Self:
        """With those of `values` that name its settings. A bad one is added to `faults`, or raised without the list."""
        changes = {}
        for name, each in declared(type(self)).items():
            if name in values and (each.linked or not only_linked):
                try:
                    changes[each.attribute] = each.field.read(name, values[name])
                except InputError as error:
                    if faults is None:
                        raise
                    faults.append(str(error))
        return replace(self, **changes)

    def opened(self, usual: Self, values: Mapping[str, Any], faults: list[str] | None = None) -> Self:
        """As a link or a file gives it, on top of `usual`. What those cannot hold stays as it is."""
        unlinked = (each.attribute for each in declared(type(self)).values() if not each.linked)
        return replace(usual, **{name: getattr(self, name) for name in unlinked}).updated(values, faults)

    def query(self, usual: Self | None = None) -> dict[str, str]:
        """Its part of a link, which opens on top of `usual`."""
        usual = usual or default(type(self))
        return {
            name: each.field.write(value)
            for name, each in declared(type(self)).items()
            if each.linked
            and ((value := getattr(self, each.attribute)) != getattr(usual, each.attribute) or each.always)
        }

    def save(self, files: Files) -> dict[str, Any]:
        usual = default(type(self))
        return {
            name: each.field.save(value, files)
            for name, each in declared(type(self)).items()
            if (value := getattr(self, each.attribute)) != getattr(usual, each.attribute)
        }

    @cached_property
    def saved(self) -> tuple[dict[str, Any], tuple[File, ...]]:
        """What `save` gives, and the files that it names."""
        files = Files()
        return self.save(files), tuple(files.added.values())

    @property
    def files(self) -> tuple[File, ...]:
        return self.saved[1]

    @classmethod
    def load(cls, saved: Any, files: Files) -> Self:
        """A setting whose file is missing keeps its default."""
        values, saved = {}, documents.mapping(saved)
        for name, each in declared(cls).items():
            if name in saved:
                with suppress(MissingFileError):
                    values[each.attribute] = each.field.load(name, saved[name], files)
        return cls(**values)


_settings: dict[type, dict[str, Setting]] = {}
_defaults: dict[type, Part] = {}


def declared(kind: type[Part]) -> dict[str, Setting]:
    """A part's settings, by name."""
    if kind not in _settings:
        found = [(each.name, each.metadata["setting"]) for each in fields(kind)]
        _settings[kind] = {own.name or name: replace(own, name=own.name or name, attribute=name) for name, own in found}
    return _settings[kind]


def link_names(*kinds: type[Part]) -> frozenset[str]:
    return frozenset(name for kind in kinds for name, each in declared(kind).items() if each.linked)


def default(kind: type[AnyPart]) -> AnyPart:
    return cast(AnyPart, _defaults.get(kind) or _defaults.setdefault(kind, kind()))


Key = tuple[str, type[Part]]


@dataclass(frozen=True, eq=False)
class State:
    """It reads and writes scoped parts in its `scope`: "" for the scene, or a page's or a lesson step's own."""

    parts: Mapping[Key, Part] = field(default_factory=dict)
    scope: str = ""

    def key(self, kind: type[Part]) -> Key:
        return self.scope if kind.scoped else "", kind

    def __getitem__(self, kind: type[AnyPart]) -> AnyPart:
        return cast(AnyPart, self.parts.get(self.key(kind)) or default(kind))

    def has(self, kind: type[Part]) -> bool:
        return self.key(kind) in self.parts

    def put(self, *parts: Part) -> "State":
        return State({**self.parts, **{self.key(type(part)): part for part in parts}}, self.scope)

    def without(self, *keys: Key) -> "State":
        return State({key: part for key, part in self.parts.items() if key not in keys}, self.scope)

    def set(self, kind: type[Part], **changes: Any) -> "State":
        return self.put(replace(self[kind], **changes))

    def within(self, scope: str) -> "State":
        return State(self.parts, scope)
