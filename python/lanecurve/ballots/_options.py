"""How an option is declared: as one field of a dataclass. `_settings.py` has the fields themselves.

The keyword, its check, its flag and its entry in the report all follow from that field.
"""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, fields
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from lanecurve._jobs import BallotError, quoted

_Keywords = ParamSpec("_Keywords")
_Group = TypeVar("_Group", bound="Options")
_Result = TypeVar("_Result")

_TYPE_IN_WORDS = {
    str: "a string",
    bytes: "bytes",
    int: "an integer",
    bool: "a bool",
    os.PathLike: "a path",
    Mapping: "a dict",
    Iterable: "several of those",
}


class Flag(NamedTuple):
    """How an option appears on the command line."""

    help: str
    metavar: str | None
    adds_up: bool  # whether it may be repeated, to give a list
    help_for_none: str | None  # if given, there is also a flag --no-NAME, which sets the option to None


def flag(
    help: str, metavar: str | None = None, *, adds_up: bool = False, help_for_none: str | None = None
) -> dict[str, Flag]:
    """The metadata of a field that is also a flag."""
    return {"flag": Flag(help, metavar, adds_up, help_for_none)}


def flag_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def choices_of(declared: Field[Any]) -> list[str]:
    """The values that a field's `Literal` allows; empty if it has another type."""
    literals = [member for member in _members(declared.type) if get_origin(member) is Literal]
    return [value for literal in literals for value in get_args(literal)]


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


@dataclass(kw_only=True)
class Options:
    """A group of options. Each value is checked against its field's type when the group is made."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            if declared.type not in (object, Any):
                setattr(self, declared.name, _checked(declared, getattr(self, declared.name)))

    def only(self, group: type[_Group]) -> _Group:
        """A copy of those options that belong to `group`. Any that this one lacks get their defaults."""
        names = {declared.name for declared in fields(group)}
        return group(**{name: value for name, value in vars(self).items() if name in names})


def _checked(declared: Field[Any], value: object) -> object:
    if isinstance(value, np.integer | np.bool_):
        value = value.item()
    types = tuple(get_origin(member) or member for member in _members(declared.type))
    if value is None and NoneType in types:
        return None
    if choices := choices_of(declared):
        if value not in choices:
            name, allowed = flag_name(declared.name), ", ".join(choices)
            raise BallotError(f"{name} must be one of {allowed}, got {quoted(str(value))}")
    elif not isinstance(value, types) or (isinstance(value, bool) and bool not in types):
        allowed = " or ".join(_TYPE_IN_WORDS[each] for each in types if each is not NoneType)
        raise TypeError(f"{declared.name} must be {allowed}, got {type(value).__name__}")
    return value


def arguments_from(
    group: Callable[_Keywords, _Group],
) -> Callable[[Callable[[_Group], _Result]], Callable[_Keywords, _Result]]:
    """Turn a function of one `group` into a function of its fields, for callers, `help` and type checkers."""

    def decorate(function: Callable[[_Group], _Result]) -> Callable[_Keywords, _Result]:
        returned = inspect.signature(function).return_annotation
        parameters = inspect.signature(group).parameters.values()
        required_first = sorted(parameters, key=lambda parameter: parameter.default is not parameter.empty)
        signature = inspect.Signature(required_first, return_annotation=returned)

        @functools.wraps(function)
        def public(*arguments: _Keywords.args, **keywords: _Keywords.kwargs) -> _Result:
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as error:  # the dataclass would give its own name, which is private
                raise TypeError(f"{function.__name__}() {error}") from None
            return function(group(*arguments, **keywords))

        vars(public)["__signature__"] = signature
        annotations = {name: parameter.annotation for name, parameter in signature.parameters.items()}
        public.__annotations__ = annotations | {"return": returned}
        return public

    return decorate
