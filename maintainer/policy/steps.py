"""The steps that a policy file may name, with their parameters. `editing` carries them out."""

from typing import Annotated, Any, Literal

from pydantic import Field

from maintainer.config import Settings

Voters = Annotated[int, Field(ge=1, le=100)]


class Step(Settings):
    """A step without parameters."""

    step: str

    @property
    def parameters(self) -> dict[str, Any]:
        return self.model_dump(exclude={"step"})

    def __str__(self) -> str:
        given = self.model_dump(exclude={"step"}, exclude_defaults=True)
        listed = ", ".join(f"{name} = {str(value).lower()}" for name, value in given.items())
        return f"{self.step} ({listed})" if given else self.step


class Voting(Step):
    k: Voters | None = None  # the reasoner's, unless given


class Enn(Step):
    k: Voters = 3
    repeat: bool = False


class Drop3(Step):
    k: Voters = 3


class Footprint(Step):
    utility: bool = False


class MasterSymptom(Step):
    rounds: int = Field(default=1, ge=1, le=100)


class Random(Step):
    keep: float = Field(default=0.5, gt=0, le=1)


class Margin(Step):
    direction: Literal["remove", "add"] = "remove"
    sharpness: float = Field(default=15, gt=0, le=1000)
    balance: float = Field(default=0.5, ge=0, le=1)
    fidelity: float = Field(default=0.5, ge=0, le=1)


STEPS: dict[str, type[Step]] = {
    "bbnr": Voting,
    "cnn": Voting,
    "crr": Step,
    "drop3": Drop3,
    "duplicates": Step,
    "enn": Enn,
    "footprint": Footprint,
    "greedy-coverage": Step,
    "icf": Step,
    "lsbo": Step,
    "lssm": Step,
    "margin": Margin,
    "master-symptom": MasterSymptom,
    "random": Random,
    "rc-cnn": Voting,
}
