"""Layers around a call, each of which decides how to proceed to the next."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")


def chained(
    layers: Iterable[Callable[..., Awaitable[Out]]], innermost: Callable[[In], Awaitable[Out]]
) -> Callable[[In], Awaitable[Out]]:
    """The first layer is the outermost."""
    for layer in reversed(list(layers)):
        innermost = partial(_through, layer, innermost)
    return innermost


def _through(
    layer: Callable[..., Awaitable[Out]], proceed: object, value: object
) -> Awaitable[Out]:
    return layer(value, proceed)
