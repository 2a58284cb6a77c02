"""Policies as their TOML files state them: the shipped ones, and a workspace's own."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, Self

from pydantic import SerializeAsAny, ValidationError, field_validator, model_validator

from maintainer.config import Settings, checked
from maintainer.config.loading import faults_of, read_toml
from maintainer.errors import SettingsError, list_faults, unknown
from maintainer.policy.steps import STEPS, Step

NEVER_PRUNED = "never-pruned"


class Policy(Settings):
    """Either a list of steps, or a field of competitors to choose among."""

    name: str
    description: str = ""
    source: str = ""
    steps: tuple[SerializeAsAny[Step], ...] = ()
    choose_size: bool = False  # take the size from the guards, and not from the last step
    variants: tuple[dict[str, Any], ...] = ()  # other parameters to try the last step with
    baseline: bool = False  # shown among competitors, never proposed
    competitors: tuple[str, ...] = ()

    @field_validator("steps", mode="before")
    @classmethod
    def _with_own_parameters(cls, given: Any) -> list[Step]:
        if not isinstance(given, list | tuple):
            raise ValueError("write each step as a [[steps]] table")
        return _parse_all("step", given)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if bool(self.steps) == bool(self.competitors):
            raise ValueError("give either [[steps]] or competitors")
        if self.variants and not self.choose_size:
            raise ValueError("variants are chosen among by the guards: set choose_size = true")
        self.recipes()
        return self

    def recipes(self) -> list[tuple[Step, ...]]:
        """Return the steps as written or, where there are variants, as each changes them."""
        if not (self.variants and self.steps):
            return [self.steps]
        *earlier, last = self.steps
        varied = _parse_all("variant", [last.model_dump() | given for given in self.variants])
        return [(*earlier, step) for step in varied]


Catalogue = dict[str, Policy]


def load_catalogue(own: Path | None = None) -> Catalogue:
    """Return the shipped policies and the user's own (a folder or a file), named by their files."""
    catalogue = dict(_shipped())
    for path in [] if own is None else [own] if own.is_file() else sorted(own.glob("*.toml")):
        if path.stem in catalogue or path.stem == NEVER_PRUNED:
            raise SettingsError(f"Rename policies/{path.name}: a shipped policy has that name.")
        catalogue[path.stem] = _read(path)
    with_steps = [name for name, policy in catalogue.items() if policy.steps]
    for policy in catalogue.values():
        strangers = [name for name in policy.competitors if name not in with_steps]
        if strangers:
            faults = [unknown("competitor", name, with_steps) for name in strangers]
            raise SettingsError(list_faults(f"Fix policies/{policy.name}.toml", faults))
    return catalogue


def find_policy(catalogue: Catalogue, name: str) -> Policy:
    if name not in catalogue:
        raise SettingsError(unknown("policy", name, catalogue))
    return catalogue[name]


@cache
def _shipped() -> Catalogue:
    shipped = [_read(f) for f in files("maintainer.policies").iterdir() if f.name.endswith(".toml")]
    return {policy.name: policy for policy in sorted(shipped, key=lambda policy: policy.name)}


def _read(file: Traversable) -> Policy:
    values = read_toml(file) | {"name": file.name.removesuffix(".toml")}
    return checked(Policy, values, f"policies/{file.name}")


def _parse_all(kind: str, given: Sequence[Any]) -> list[Step]:
    parsed = [_parse_step(step) for step in given]
    faults = [
        f"\n    {kind} {number}: {fault}"
        for number, step in enumerate(parsed, 1)
        if isinstance(step, list)
        for fault in step
    ]
    if faults:
        raise ValueError("".join(faults))
    return [step for step in parsed if isinstance(step, Step)]


def _parse_step(given: Any) -> Step | list[str]:
    """Return the step, or its faults."""
    if isinstance(given, Step):
        return given
    name = given.get("step") if isinstance(given, dict) else None
    if not isinstance(name, str):
        return [f'name it with step = "...". Valid: {", ".join(STEPS)}.']
    if name not in STEPS:
        return [unknown("step", name, STEPS)]
    try:
        return STEPS[name].model_validate(given)
    except ValidationError as error:
        return faults_of(STEPS[name], error)
