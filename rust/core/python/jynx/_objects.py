"""`equals`, `hashCode` and `toString` of a `PyObject`, which keep Java's contracts."""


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


def format_exception(error: BaseException) -> str:
    import traceback

    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith("<jynx")]
        pending += [cause for cause in (link.__cause__, link.__context__) if cause is not None]
    return text("".join(report.format()))
