"""Python's protocols on Java's objects.

Each class here holds the methods that one Java type gains. They are copied into its Python type,
so the MRO stays Java's.
"""

from __future__ import annotations

from collections import abc

from jynx import _live, _native
from jynx._native import JavaObject, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SCALARS = (str, int, float)


class Object:
    def __new__(cls: Any, /, *arguments: object, **keywords: object) -> Any:
        if "__java_view__" in vars(cls):
            return cls.__java_new__(*arguments, **keywords)
        from jynx import _subclasses

        return _subclasses.allocate(cls)

    def __init__(self, /, *arguments: object, **keywords: object) -> None:
        if "__java_view__" not in vars(type(self)):
            self.__java_init__(*arguments, **keywords)

    def __java_init__(self, /, *arguments: object, **keywords: object) -> None:
        from jynx import _subclasses

        _subclasses.construct(self, *arguments, **keywords)

    def __class_getitem__(cls, arguments: object) -> Any:
        """Type arguments are erased, as in Java."""
        return cls

    def __eq__(self: Any, other: object) -> Any:
        if isinstance(other, (JavaObject, *_SCALARS)):
            return self.equals(other)
        return NotImplemented

    def __hash__(self: Any) -> Any:
        return self.hashCode()

    def __str__(self: Any) -> str:
        text: str | None = self.toString()
        return "null" if text is None else text

    def __repr__(self: Any) -> str:
        if "__java_view__" not in vars(type(self)):
            return object.__repr__(self)
        return f"<{self.__java_name__} {self}>"

    def __reduce_ex__(self, protocol: object) -> Any:
        from jynx import _copying

        return _copying.reduce(self)

    def __copy__(self) -> Any:
        from jynx import _copying

        return _copying.shallow(self)


class _Enum:
    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self


class _Cast:
    """What `jynx.cast` gives. Any call of a Java method on it would get the value."""

    def __eq__(self, other: object) -> Any:
        theirs = ask(_native.UNCAST, other)[0] if type(other) is type(self) else other
        return ask(_native.UNCAST, self)[0] == theirs

    def __hash__(self) -> int:
        return hash(ask(_native.UNCAST, self)[0])

    def __str__(self) -> str:
        return str(ask(_native.UNCAST, self)[0])

    def __repr__(self) -> str:
        return "jynx.cast({!r}, {!r})".format(*ask(_native.UNCAST, self))


class _Class:
    """A `java.lang.Class` equals the Python type for it."""

    def __eq__(self: Any, other: Any) -> Any:
        if not (isinstance(other, type) and issubclass(other, JavaObject)):
            return Object.__eq__(self, other)
        # A Python subclass has no Java class until something needs one.
        has_class = "__java_view__" in vars(other) or "__java_subclass__" in vars(other)
        return has_class and other.class_ is self  # type: ignore[attr-defined]

    def __hash__(self: Any) -> int:
        return hash_of_class(self.getTypeName())


def hash_of_class(name: str) -> int:
    """By name, because a class's type can be freed and made again."""
    return hash(name.replace("$", ".").rpartition(".")[2])


class _JavaStack:
    """An exception's `__notes__`, which Python prints under its own frames."""

    def __get__(self, error: object, owner: type | None = None) -> Any:
        if error is None:
            return self
        return vars(error).setdefault("__notes__", [ask(_native.STACK_TRACE, error)])


_PYTHON_CAUSE = vars(BaseException)["__cause__"]


def _leads_to(error: BaseException | None, wanted: BaseException) -> bool:
    seen = set()
    while error is not None and error is not wanted and id(error) not in seen:
        seen.add(id(error))
        error = error.__context__
    return error is wanted


class _Throwable:
    __notes__ = _JavaStack()

    def __str__(self: Any) -> str:
        """Python prints the class's name itself."""
        return self.getMessage() or ""

    def __repr__(self: Any) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    @property
    def args(self: Any) -> tuple[str, ...]:
        message = self.getMessage()
        return () if message is None else (message,)

    @property
    def __cause__(self: Any) -> Any:
        given = _PYTHON_CAUSE.__get__(self)
        if given is not None:
            return given
        cause = ask(_native.CAUSE, self)
        # A traceback follows the cause and not the context, so the cause must lead on to that.
        is_free = isinstance(cause, _native.JavaThrowable) and cause.__context__ is None
        if is_free and not self.__suppress_context__ and not _leads_to(self.__context__, cause):
            cause.__context__ = self.__context__
        return cause

    @__cause__.setter
    def __cause__(self, cause: BaseException | None) -> None:
        _PYTHON_CAUSE.__set__(self, cause)


def _ordering(holds: Any) -> Any:
    def compare(self: Any, other: object) -> Any:
        if other is None:
            return NotImplemented
        try:
            return holds(self.compareTo(other))
        except TypeError:
            return NotImplemented

    return compare


class Comparable:
    __lt__ = _ordering(lambda order: order < 0)
    __le__ = _ordering(lambda order: order <= 0)
    __gt__ = _ordering(lambda order: order > 0)
    __ge__ = _ordering(lambda order: order >= 0)


class _AutoCloseable:
    def __enter__(self) -> Any:
        return self

    def __exit__(self: Any, *failure: object) -> None:
        self.close()


class _Iterable:
    def __iter__(self: Any) -> Any:
        # It may be this very object.
        iterator = self.iterator()
        return iterator if hasattr(type(iterator), "__next__") else iter(iterator)


class _Iterator:
    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        for item in ask(_native.NEXT, self):
            return item
        raise StopIteration


class _CompletionStage:
    def __await__(self) -> Any:
        from jynx import _async

        return _async.wait_for(self).__await__()


def _publisher(subscriber: str) -> type:
    class Publisher:
        def __aiter__(self) -> Any:
            from jynx import _async_items

            return _async_items.items_of(self, subscriber)

    return Publisher


class _Entry:
    def __iter__(self: Any) -> Any:
        return iter((self.getKey(), self.getValue()))


class _Buffer:
    def __array__(self: Any, dtype: object = None, copy: bool | None = None) -> Any:
        """NumPy calls this when refused a view. Without it, NumPy would hide the error."""
        view = memoryview(self)
        numpy = __import__("numpy")
        return numpy.array(view, dtype) if copy else numpy.asarray(view, dtype)


_METHODS: dict[str, type] = {
    "java.lang.Object": Object,
    "java.lang.Class": _Class,
    "java.lang.Throwable": _Throwable,
    "java.lang.Comparable": Comparable,
    "java.lang.AutoCloseable": _AutoCloseable,
    "java.lang.Iterable": _Iterable,
    "java.util.stream.BaseStream": _Iterable,
    "java.util.Iterator": _Iterator,
    "java.util.Enumeration": _Iterator,
    "java.util.concurrent.CompletionStage": _CompletionStage,
    "java.util.concurrent.Flow$Publisher": _publisher("java.util.concurrent.Flow$Subscriber"),
    "org.reactivestreams.Publisher": _publisher("org.reactivestreams.Subscriber"),
    "java.lang.Enum": _Enum,
    "java.lang.foreign.MemorySegment": _Buffer,
    _live.CAST: _Cast,
    "java.util.Map$Entry": _Entry,
    "java.nio.Buffer": _Buffer,
    "java.util.Collection": _live.Collection,
    "java.util.List": _live.List,
    "java.util.Set": _live.Set,
    "java.util.Map": _live.Map,
}

# The exceptions that are also Python's, so that Python's code catches them.
LIKE_EXCEPTIONS: dict[str, type] = {
    "java.io.IOException": OSError,
    "java.io.UncheckedIOException": OSError,
    "java.nio.file.NoSuchFileException": FileNotFoundError,
    "java.nio.file.FileAlreadyExistsException": FileExistsError,
    "java.nio.file.AccessDeniedException": PermissionError,
    "java.io.FileNotFoundException": FileNotFoundError,
    "java.net.SocketTimeoutException": TimeoutError,
    "java.lang.IndexOutOfBoundsException": IndexError,
    "java.lang.IllegalArgumentException": ValueError,
    "java.lang.ArithmeticException": ArithmeticError,
}

_ABSTRACT: dict[str, Any] = {
    "java.util.List": abc.MutableSequence,
    "java.util.Set": abc.MutableSet,
    "java.util.Map": abc.MutableMapping,
}

# What a `class` statement adds by itself.
_IMPLICIT = {
    *("__module__", "__dict__", "__weakref__", "__doc__"),
    *("__firstlineno__", "__static_attributes__"),
}


def add(namespace: dict[str, Any], name: str, ancestors: set[str], function: str | None) -> None:
    """Adds to the members of the class `name`. `function` is the method that a call runs."""
    methods = _live.Array if name.endswith("[]") else _METHODS.get(name)
    for holder in methods.__mro__[:-1] if methods else ():
        for key in vars(holder).keys() - _IMPLICIT:
            namespace.setdefault(key, vars(holder)[key])
    if name == "byte[]":
        namespace["__bytes__"] = lambda self: ask(_native.COPY, self)
        namespace["__setitem__"] = _live.set_bytes
    _live.settle_clashes(namespace, {name, *ancestors})
    if function is not None:
        namespace["__call__"] = lambda self, *arguments: getattr(self, function)(*arguments)


def register(made: type, name: str) -> None:
    abstract = abc.Sequence if name.endswith("[]") else _ABSTRACT.get(name)
    if abstract is not None:
        abstract.register(made)
