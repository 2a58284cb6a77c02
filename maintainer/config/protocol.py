"""How a temperature recording is taken, checked and turned into a case."""

from importlib.resources import files
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from maintainer.config.loading import Settings, checked, read_toml

TimeUnit = Literal["milliseconds", "seconds", "minutes"]
TemperatureUnit = Literal["celsius", "fahrenheit"]


class Sensor(Settings):
    """What a file's header leaves open. Failing both, the units are seconds and Celsius."""

    time_column: str | None = None
    temperature_column: str | None = None
    time_unit: TimeUnit | None = None
    temperature_unit: TemperatureUnit | None = None


class Limits(Settings):
    """What a recording must meet. Temperatures are in Celsius, whatever the file's unit."""

    plausible: tuple[float, float] = (18, 40)
    fastest_change: float = Field(default=1, gt=0)  # degrees a second
    largest_swing: float = Field(default=4, gt=0)  # degrees within a minute
    longest_still: float = Field(default=90, gt=0)  # seconds at one value; more for a coarse sensor
    largest_gap: float = Field(default=15, ge=0)  # seconds
    most_missing: float = Field(default=0.1, ge=0, le=1)  # the share of the time in gaps
    spare_minutes: float = Field(default=5, ge=0)  # how far it may run past the last step

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if self.plausible[0] >= self.plausible[1]:
            raise ValueError("plausible takes the lower bound first")
        return self


class ProtocolStep(Settings):
    """A stretch of the protocol. Each minute gives an angle, unless `angles` names some."""

    name: str = Field(min_length=1)
    minutes: int = Field(ge=1, le=240)
    baseline: bool = False  # a baseline gives no angles
    angles: tuple[int, ...] | None = None

    @model_validator(mode="after")
    def _has_those_minutes(self) -> Self:
        if self.angles and self.baseline:
            raise ValueError("a baseline gives no angles")
        if any(not 1 <= minute <= self.minutes for minute in self.angles or ()):
            raise ValueError(f"angles takes minutes from 1 to {self.minutes}")
        return self

    @property
    def measured(self) -> list[int]:
        """The minutes that give an angle, from 1."""
        if self.angles is not None:
            return sorted(set(self.angles))
        return [] if self.baseline else list(range(1, self.minutes + 1))


class TrainingTimes(Settings):
    """Biofeedback training, in minutes: advice comes once a `period`."""

    period: int = Field(default=2, ge=1)
    shortest: int = 6
    longest: int = Field(default=20, le=240)

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if not self.period <= self.shortest <= self.longest:
            raise ValueError("period must be at most shortest, and shortest at most longest")
        if self.shortest % self.period or self.longest % self.period:
            raise ValueError("shortest and longest must be whole periods")
        return self


class Protocol(Settings):
    """The contents of a protocol file."""

    description: str = ""
    steps: tuple[ProtocolStep, ...] = Field(min_length=1)
    sensor: Sensor = Sensor()
    limits: Limits = Limits()
    training: TrainingTimes = TrainingTimes()

    @model_validator(mode="after")
    def _gives_an_angle(self) -> Self:
        if not self.angles:
            raise ValueError("no step gives an angle")
        return self

    @property
    def minutes(self) -> int:
        """The length of all the steps."""
        return sum(step.minutes for step in self.steps)

    @property
    def starts(self) -> list[int]:
        """The minute at which each step starts, from 0."""
        return [sum(step.minutes for step in self.steps[:at]) for at in range(len(self.steps))]

    @property
    def angles(self) -> dict[str, int]:
        """Each angle's column, such as `step2_part1`, with the minute at which it starts."""
        return {
            f"step{number}_part{minute}": start + minute - 1
            for number, (step, start) in enumerate(zip(self.steps, self.starts, strict=True), 1)
            for minute in step.measured
        }


def load_protocol(path: Path | None = None) -> Protocol:
    """Return the protocol in a TOML file or, with none, the shipped 15-minute one."""
    source = path or files("maintainer.data") / "stress-protocol.toml"
    return checked(Protocol, read_toml(source), source.name)
