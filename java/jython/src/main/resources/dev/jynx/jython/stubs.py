"""The classes of the stubs through which CPython uses Jython's objects.

Libraries ask a class what its instances can do, so there is one for each set of protocols.
"""

from collections.abc import Callable
from types import MethodType
from typing import Any, NoReturn

from jynx import JavaObject

# Java binds this first. It takes a stub, an operation, a tuple of arguments, and any keywords.
serve: Callable[..., Any] = globals()["serve"]

_ARITHMETIC = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor"
_COMPARISONS = "eq ne lt le gt ge"
_UNARY = "neg pos abs invert"


def _forward(name: str) -> Callable[..., Any]:
    def method(self: object, *arguments: object) -> Any:
        return serve(self, name, arguments)

    return method


def _attribute(stub: object, name: str) -> Any:
    for value in serve(stub, "__getattr__", (name,)):
        return value
    raise AttributeError(f"{stub!r} has no attribute {name!r}", name=name, obj=stub)


def _signature(function: object) -> object:
    from inspect import Parameter, Signature

    names, defaults, rest, keywords = serve(function, "signature", ())
    padded = (Parameter.empty,) * (len(names) - len(defaults)) + defaults
    # `def f((a, b))` has a parameter without a name.
    parameters = [
        Parameter(name if name.isidentifier() else f"_{at}", Parameter.POSITIONAL_OR_KEYWORD)
        for at, name in enumerate(names)
    ]
    parameters = [it.replace(default=value) for it, value in zip(parameters, padded, strict=True)]
    if rest:
        parameters.append(Parameter(rest, Parameter.VAR_POSITIONAL))
    if keywords:
        parameters.append(Parameter(keywords, Parameter.VAR_KEYWORD))
    return Signature(parameters)


class _Always:
    def __getattr__(self, name: str) -> Any:
        return _attribute(self, "__name__" if name == "__qualname__" else name)

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(f"cannot pickle or copy the Jython object {self!r}")


class _Callable:
    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        return serve(self, "__call__", (*arguments, *keywords.values()), *keywords)


class _Iterator:
    def __next__(self) -> Any:
        for item in serve(self, "__next__", ()):
            return item
        raise StopIteration


class _Manager:
    def __exit__(self, cls: object, error: object, traceback: object) -> Any:
        return serve(self, "__exit__", (error,))


class _UnsignedArray:
    """Shares the items of the Java array that Jython keeps them in."""

    def __buffer__(self, flags: int) -> Any:
        signed = memoryview(serve(self, "storage", ()))
        return signed.cast("B").cast(signed.format.upper())  # type: ignore[call-overload]

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        """Python before 3.12 knows no `__buffer__`."""
        numpy = __import__("numpy")
        return (numpy.array if copy else numpy.asarray)(self.__buffer__(0), dtype)


class _Definition:
    """`copy` leaves functions and classes as they are."""

    def __copy__(self) -> object:
        return self

    def __deepcopy__(self, memo: object) -> object:
        return self


class _Function(_Definition):
    def __get__(self, instance: Any, owner: object = None) -> object:
        function: Any = self
        return self if instance is None else MethodType(function, instance)

    @property
    def __signature__(self) -> object:
        return _signature(self)


_GROUPS: dict[str, type] = {
    "__call__": _Callable,
    "next": _Iterator,
    "__exit__": _Manager,
    "unsigned": _UnsignedArray,
    "function": _Function,
    "builtin": _Definition,
    "class": _Definition,
}


def _methods(group: type) -> dict[str, Any]:
    return {
        name: member
        for owner in group.__mro__[:-1]
        for name, member in vars(owner).items()
        if callable(member) or isinstance(member, property)
    }


def new_class(*traits: str) -> type:
    """A trait is a special method that the Jython object has, or a key of `_GROUPS`."""
    forwarded = ["setattr", "delattr", "str", "repr", "format", "hash", "bool", "dir"]
    forwarded += [form + name for name in _ARITHMETIC.split() for form in ("", "r", "i")]
    forwarded += _COMPARISONS.split() + _UNARY.split()
    if "class" in traits:
        forwarded += ["instancecheck", "subclasscheck"]
    members = {f"__{name}__": _forward(f"__{name}__") for name in forwarded}
    members.update(_methods(_Always))
    for trait in traits:
        members.update(_methods(_GROUPS[trait]) if trait in _GROUPS else {trait: _forward(trait)})
    doc = property(lambda self: _attribute(self, "__doc__"))
    fixed = {"__module__": "jython", "__doc__": doc, "__slots__": ()}
    name = "JythonFunction" if "function" in traits else "JythonObject"
    return type(name, (JavaObject,), members | fixed)
