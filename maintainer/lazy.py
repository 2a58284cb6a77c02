"""Attributes that are computed when first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`cached_property` without the lock that, in Python 3.11, all instances share.

    That lock would make one fold wait while another builds its neighbour lists.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            raise AttributeError(self._compute.__name__)
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
