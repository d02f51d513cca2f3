"""The methods of `PyObject` that no builtin does as Java's contracts need."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from contextlib import AbstractContextManager


def same(value: object) -> object:
    return value


def same_content(first: object, second: object) -> bool:
    return type(first) is type(second) and repr(first) == repr(second)


def equal(first: object, second: object) -> bool:
    if first is second:
        return True
    try:
        outcome: object = first == second
        # NumPy's scalars give a bool of their own, and its arrays give arrays.
        return outcome is True or (getattr(outcome, "shape", None) == () and bool(outcome))
    except Exception:
        return False


def hash_or_zero(value: object) -> int:
    try:
        return hash(value)
    except TypeError:
        return 0


def text(value: object) -> str:
    """`str`, with each pair of surrogates as the one character that Java reads it as."""
    return str(value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def manage(
    manager: "AbstractContextManager[object]",
) -> "Generator[object, BaseException | None, None]":
    """A `with` statement whose body is in Java.

    It yields the target, is sent what the body threw, and yields whether that is left to throw.
    """
    thrown = None
    try:
        with manager as target:
            thrown = yield target
            if thrown is not None:
                raise thrown
    except BaseException as raised:
        if raised is not thrown:
            raise
        is_left = True
    else:
        is_left = False
    finally:
        # Its traceback holds this frame, so it would be a cycle.
        thrown = None
    yield is_left


def format_exception(error: BaseException) -> str:
    import traceback

    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        each = pending.pop()
        each.stack[:] = [frame for frame in each.stack if not frame.filename.startswith("<jynx")]
        pending += [cause for cause in (each.__cause__, each.__context__) if cause is not None]
    return text("".join(report.format()))
