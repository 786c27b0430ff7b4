"""Facts in an order that is not that of the inputs."""

from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import Message

_Message = TypeVar("_Message", bound=Message)


def canonical(messages: Iterable[_Message]) -> list[_Message]:
    """Sorts facts and drops repeats, so that neither order nor an input given twice matters."""
    unique = {message.SerializeToString(deterministic=True): message for message in messages}
    return [unique[key] for key in sorted(unique)]
