"""CPython's half of the exceptions that cross. `__jython__` holds the stub of an original."""

import builtins
from contextlib import suppress
from functools import wraps
from inspect import getattr_static
from types import FunctionType
from typing import Any


def builtin(name: str) -> object:
    return getattr(builtins, name)


def bases(cls: type) -> tuple[type, ...]:
    return tuple(base for base in cls.__bases__ if issubclass(base, BaseException))


def original(cls_or_error: object) -> object:
    return vars(cls_or_error).get("__jython__")


def builtin_name(cls: type) -> str | None:
    return cls.__name__ if getattr(builtins, cls.__name__, None) is cls else None


def arguments(error: BaseException) -> tuple[object, ...]:
    if isinstance(error, SyntaxError) and error.lineno is not None:
        # Python 2 knows no end of the offending text.
        return error.msg, (error.filename, error.lineno, error.offset, error.text)
    return tuple(error.args)


def take_traceback(error: BaseException) -> object:
    """Jython's traceback, if the exception has been there. It holds frames, so it does not stay."""
    return vars(error).pop("__jython_traceback__", None)


def keep_traceback(error: BaseException, traceback: object) -> BaseException:
    vars(error)["__jython_traceback__"] = traceback
    # Jython's has these frames already.
    return error.with_traceback(None)


def methods(cls: type) -> tuple[str, ...]:
    """Those that the class or a mixin defines in Python, and that Jython's class is to have."""
    owners = (it for it in cls.__mro__ if it is cls or not issubclass(it, BaseException))
    names = {name for owner in owners for name in vars(owner)}
    functions = (name for name in names if isinstance(getattr_static(cls, name), FunctionType))
    return tuple(name for name in functions if name == "__init__" or not name.startswith("__"))


def text(cls: type[BaseException], error: BaseException) -> str:
    return cls.__str__(error)


def _inherited(error: BaseException, name: str) -> Any:
    """The method that the exception would have without Jython's classes, or None."""
    owners = (vars(owner) for owner in type(error).__mro__ if original(owner) is None)
    return next((members[name] for members in owners if name in members), None)


def attribute(error: BaseException, name: str) -> object:
    """For Jython, which lacks it, and so must not be asked in turn."""
    try:
        return object.__getattribute__(error, name)
    except AttributeError:
        if (fallback := _inherited(error, "__getattr__")) is None:
            raise
    return fallback(error, name)


def _ask_jython(error: BaseException, name: str) -> object:
    stub = None if name.startswith("__") else original(error)
    return attribute(error, name) if stub is None else getattr(stub, name)


def _take_arguments(error: BaseException) -> None:
    """The constructors of Jython's builtin classes set only Jython's `args`."""
    stub: Any = original(error)
    if stub is not None:
        # Bytes that are no text cannot cross.
        with suppress(UnicodeError):
            error.args = stub.args


def _constructor(jythons: Any) -> object:
    @wraps(jythons)
    def construct(error: BaseException, /, *args: object, **keywords: object) -> None:
        jythons(error, *args, **keywords)
        _take_arguments(error)

    return construct


def new_class(
    name: str, parents: tuple[type, ...], members: dict[str, object]
) -> type[BaseException]:
    # Several of Python 2's classes are one here, and a base may come before its own subclass.
    unique = dict.fromkeys(parents or (Exception,))
    nearest = [cls for cls in unique if not any(cls in other.__mro__[1:] for other in unique)]
    if "__init__" in members:
        members["__init__"] = _constructor(members["__init__"])
    return type(name, tuple(nearest), members | {"__getattr__": _ask_jython})


def adopt(error: BaseException, jython: object) -> BaseException:
    vars(error)["__jython__"] = jython
    return error


def blank_error(cls: type[BaseException], jython: object) -> BaseException:
    return adopt(cls.__new__(cls), jython)


def new_error(cls: type[BaseException], args: tuple[object, ...], jython: object) -> BaseException:
    try:
        error = adopt(cls.__new__(cls, *args), jython)
        # Jython's own constructors have run.
        _inherited(error, "__init__")(error, *args)
    except Exception:
        # Python 2's constructor took other arguments.
        error = blank_error(cls, jython)
        error.args = args
    return error
