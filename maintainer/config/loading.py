"""From TOML text to checked settings, with every fault named at once."""

import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from maintainer.errors import SettingsError, list_faults, unknown


class Settings(BaseModel):
    """A frozen group of settings that refuses unknown names."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """Parse settings text. `source` names it in errors."""
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{source} is not valid TOML: {error}") from None
    except RecursionError, ValueError:
        raise SettingsError(f"{source} is nested too deeply, or has too long a number.") from None


def read_toml(file: Traversable) -> dict[str, Any]:
    """Parse a settings file."""
    try:
        return parse_toml(file.read_text("utf-8"), str(file))
    except OSError as error:
        raise SettingsError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"Save {file} as UTF-8, as TOML requires.") from None


def checked[Model: Settings](model: type[Model], values: Mapping[str, Any], source: str) -> Model:
    """Return `values` as settings, or raise one error that lists all their faults."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise SettingsError(list_faults(f"Fix {source}", faults_of(model, error))) from None


def dotted_items(nested: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value of nested tables under its whole name, such as `guards.class_floor`."""
    for name, value in nested.items():
        if isinstance(value, dict):
            yield from dotted_items(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def faults_of(model: type[BaseModel], error: ValidationError) -> list[str]:
    """Word each of a model's faults for the person who typed the settings."""
    return [_worded(model, fault) for fault in error.errors()]


def _worded(model: type[BaseModel], fault: ErrorDetails) -> str:
    path = fault["loc"]
    if fault["type"] == "extra_forbidden":
        path, message = path[:-1], unknown("setting", str(path[-1]), _names_at(model, path[:-1]))
    else:
        message = fault["msg"].removeprefix("Value error, ")
    place = ".".join(str(part + 1) if isinstance(part, int) else part for part in path)
    return f"{place}: {message}" if place else message


def _names_at(model: type[BaseModel], path: tuple[int | str, ...]) -> list[str]:
    for part in path:
        if isinstance(part, str) and part in model.model_fields:
            kind = model.model_fields[part].annotation
            inner = (k for k in (kind, *get_args(kind)) if isinstance(k, type))
            model = next((k for k in inner if issubclass(k, BaseModel)), model)
    return list(model.model_fields)
