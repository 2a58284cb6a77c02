"""What an answer hands to its asker, so that any process can take the verdict on it."""

import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat

from maintainer.errors import InputError


class Ticket(BaseModel):
    """The query and the proposal. Nothing of it is stored unless a person confirms it."""

    base: str
    query: str = Field(default_factory=lambda: secrets.token_hex(12), pattern="^[0-9a-f]{24}$")
    cells: dict[str, str]
    solution: str | None
    amounts: dict[str, FiniteFloat | None]
    cases: list[Annotated[int, Field(ge=1, lt=2**31)]] = Field(max_length=200)  # by number

    def encode(self) -> str:
        return urlsafe_b64encode(self.model_dump_json().encode()).decode().rstrip("=")

    @classmethod
    def decode(cls, encoded: str, base: str) -> Ticket:
        try:
            ticket = cls.model_validate_json(urlsafe_b64decode(encoded.strip() + "=="))
        except ValueError:
            raise InputError("That is not a whole ticket. Take it from a query's answer.") from None
        if ticket.base != base:
            raise InputError(f"That ticket is for the base {ticket.base!r}, not for {base}.")
        return ticket
