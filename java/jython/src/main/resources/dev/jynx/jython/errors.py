"""CPython's half of the exceptions that cross. `__jython__` holds the stub of an original."""

import builtins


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


def new_class(
    name: str, module: str, parents: tuple[type, ...], jython: object
) -> type[BaseException]:
    # Several of Python 2's classes are one here, and a base may come before its own subclass.
    unique = dict.fromkeys(parents or (Exception,))
    nearest = [cls for cls in unique if not any(cls in other.__mro__[1:] for other in unique)]
    return type(name, tuple(nearest), {"__module__": module, "__jython__": jython})


def new_error(cls: type[BaseException], args: tuple[object, ...], jython: object) -> BaseException:
    try:
        error = cls(*args)
    except Exception:
        # Python 2's constructor took other arguments.
        error = cls.__new__(cls)
        error.args = args
    vars(error)["__jython__"] = jython
    return error
