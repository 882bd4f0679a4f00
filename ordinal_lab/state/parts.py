"""The user's work is a `State`: a set of frozen parts, each a group of settings that are declared once.

Links, files, controls, validation, undo, browser storage and cache keys all follow from those declarations.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from ordinal_core.errors import InputError
from ordinal_lab.state.fields import Field
from ordinal_lab.state.files import File, Files, MissingFileError

Value = TypeVar("Value")
AnyPart = TypeVar("AnyPart", bound="Part")


@dataclass(frozen=True, eq=False)  # compared by identity, so that it can be the key of a cache
class Setting:
    """The declaration of one setting. `name` is used in links, files and events, and defaults to the attribute's.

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
    """A frozen group of settings, which is saved under the name of its class.

    The state holds one value of each part, or one in each scope if the part is `scoped`.

    The settings of a part that is `in_scene` go into scene files, and into the link of every page.
    A `lasting` part is shared by all tabs of a browser, and outlasts them. It must name no file.
    """

    scoped: ClassVar[bool] = False
    in_scene: ClassVar[bool] = False
    lasting: ClassVar[bool] = False

    @cached_property
    def for_fit(self) -> Self:
        """A copy in which every setting that no model depends on has its default value."""
        return default(type(self)).with_fit_of(self)

    def with_fit_of(self, other: Self) -> Self:
        """Return a copy that takes from `other` the settings that a model depends on."""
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
        """Return the value of the setting that links and events call `name`."""
        return getattr(self, declared(type(self))[name].attribute)

    def updated(self, values: Mapping[str, Any], faults: list[str] | None = None, only_linked: bool = True) -> Self:
        """Return a copy with the settings that `values` names, each parsed and checked.

        A bad value is reported in `faults`, or raises InputError if there is no such list.
        """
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

    def opened(self, defaults: Self, values: Mapping[str, Any], faults: list[str] | None = None) -> Self:
        """Apply the `values` of a link or a file to `defaults`. Settings that links cannot hold stay as they are."""
        unlinked = [each.attribute for each in declared(type(self)).values() if not each.linked]
        start = replace(defaults, **{attribute: getattr(self, attribute) for attribute in unlinked})
        return start.updated(values, faults)

    def query(self, defaults: Self | None = None) -> dict[str, str]:
        """Return the link parameters for the settings that differ from `defaults` or are always written."""
        defaults = defaults or default(type(self))
        query = {}
        for name, each in declared(type(self)).items():
            value = getattr(self, each.attribute)
            if each.linked and (each.always or value != getattr(defaults, each.attribute)):
                query[name] = each.field.write(value)
        return query

    def save(self, files: Files) -> dict[str, Any]:
        """Return the settings that differ from their defaults as JSON data, and add their files to `files`."""
        defaults = default(type(self))
        saved = {}
        for name, each in declared(type(self)).items():
            value = getattr(self, each.attribute)
            if value != getattr(defaults, each.attribute):
                saved[name] = each.field.save(value, files)
        return saved

    @cached_property
    def saved(self) -> tuple[dict[str, Any], tuple[File, ...]]:
        """The cached result of `save`, and the files that it refers to."""
        files = Files()
        return self.save(files), tuple(files.added.values())

    @property
    def files(self) -> tuple[File, ...]:
        return self.saved[1]

    @classmethod
    def load(cls, saved: Any, files: Files) -> Self:
        """Restore a part from what `save` returned. A setting whose file is missing gets its default."""
        saved = msgspec.convert(saved, dict[str, Any])
        values = {}
        for name, each in declared(cls).items():
            if name in saved:
                with suppress(MissingFileError):
                    values[each.attribute] = each.field.load(name, saved[name], files)
        return cls(**values)


_settings: dict[type, dict[str, Setting]] = {}
_defaults: dict[type, Any] = {}


def declared(kind: type[Part]) -> dict[str, Setting]:
    """Return the declarations of a part's settings, by name."""
    if kind not in _settings:
        by_name = {}
        for attribute in fields(kind):
            declaration = attribute.metadata["setting"]
            name = declaration.name or attribute.name
            by_name[name] = replace(declaration, name=name, attribute=attribute.name)
        _settings[kind] = by_name
    return _settings[kind]


def link_names(*kinds: type[Part]) -> frozenset[str]:
    """Return the names of these parts' settings that can appear in a link."""
    return frozenset(name for kind in kinds for name, each in declared(kind).items() if each.linked)


def default(kind: type[AnyPart]) -> AnyPart:
    """Return the shared instance of the part in which every setting has its default value."""
    if kind not in _defaults:
        _defaults[kind] = kind()
    return _defaults[kind]


Key = tuple[str, type[Part]]


@dataclass(frozen=True, eq=False)
class State:
    """All of a user's work, as an immutable mapping of parts.

    Scoped parts are read and written in `scope`. That is "" for the main scene, and otherwise names a page or a lesson
    step.
    """

    parts: Mapping[Key, Part] = field(default_factory=dict)
    scope: str = ""

    def key(self, kind: type[Part]) -> Key:
        scope = self.scope if kind.scoped else ""
        return scope, kind

    def __getitem__(self, kind: type[AnyPart]) -> AnyPart:
        part: Any = self.parts.get((self.scope if kind.scoped else "", kind))  # the key, without the cost of a call
        return part or default(kind)

    def has(self, kind: type[Part]) -> bool:
        return self.key(kind) in self.parts

    def put(self, *parts: Part) -> "State":
        """Return a state with these parts added or replaced."""
        return State({**self.parts, **{self.key(type(part)): part for part in parts}}, self.scope)

    def without(self, *keys: Key) -> "State":
        return State({key: part for key, part in self.parts.items() if key not in keys}, self.scope)

    def set(self, kind: type[Part], **changes: Any) -> "State":
        """Return a state with these attributes of one part changed."""
        return self.put(replace(self[kind], **changes))

    def within(self, scope: str) -> "State":
        """Return the same parts, seen from another scope."""
        return State(self.parts, scope)
