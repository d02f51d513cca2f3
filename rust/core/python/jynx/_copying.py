"""`copy` and `pickle` of Java's objects, through `clone` and Java's serialisation."""

from __future__ import annotations

import sys

from jynx import _native, _streams
from jynx._functions import jclass
from jynx._java_classes import is_java

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any


def shallow(value: Any) -> Any:
    if (
        is_java(type(value))
        and isinstance(value, jclass("java.lang.Cloneable"))
        and hasattr(value, "clone")
    ):
        return value.clone()
    return load(_serialised(value))


def reduce(value: Any) -> tuple[Any, ...]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        # A pool of multiprocessing or loky would wait for ever for a task that no child can load.
        if frame.f_globals.get("__name__", "").endswith(".reduction"):
            raise _refusal(value, "a child process has no JVM")
        frame = frame.f_back
    return load, (_serialised(value),)


def _refusal(value: object, reason: str) -> TypeError:
    name = type(value).__name__
    return TypeError(f"cannot pickle or copy the Java object {name}: {reason}; see jynx.to_python")


def _serialised(value: Any) -> bytes:
    if not is_java(type(value)):
        raise _refusal(value, "its class is Python's")
    written = jclass("java.io.ByteArrayOutputStream")()
    try:
        with jclass("java.io.ObjectOutputStream")(written) as stream:
            stream.writeObject(value)
    except jclass("java.io.NotSerializableException") as error:
        raise _refusal(value, f"{error} is not Serializable") from None
    return bytes(written.toByteArray())


def load(data: bytes) -> Any:
    """Pickles name this function, so it must not move."""
    host, namespace = _streams._destination()
    return _native.upcall(host, _native.DESERIALISE, namespace, data)
