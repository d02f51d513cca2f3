"""Writes a Java type as the Python type that a checker should see."""

from collections.abc import Callable, Mapping
from keyword import iskeyword
from typing import Any

import jynx

ANY = "typing.Any"

# What a type variable stands for, as a subclass or a parameter's type has fixed it. The value is a
# Java type, with the bindings under which that is to be read.
Bindings = Mapping[Any, "tuple[Any, Bindings]"]

_SCALARS = {
    name: python
    for python, names in {
        "None": "void java.lang.Void",
        "builtins.bool": "boolean java.lang.Boolean",
        "builtins.int": "byte short int long java.lang.Byte java.lang.Short java.lang.Integer"
        " java.lang.Long",
        "builtins.float": "float double java.lang.Float java.lang.Double",
        "builtins.str": "char java.lang.Character java.lang.String",
    }.items()
    for name in names.split()
}

# What else a parameter takes. The braces are for its type arguments.
_ALSO_TAKES = {
    "java.io.Serializable": "builtins.str | builtins.float",
    "java.lang.CharSequence": "builtins.str",
    "java.lang.Class": "builtins.type",
    "java.lang.Comparable": "builtins.str | builtins.float",
    "java.lang.Iterable": "typing.Iterable[{}]",
    "java.lang.Number": "builtins.float",
    "java.math.BigDecimal": "decimal.Decimal | builtins.float",
    "java.math.BigInteger": "builtins.int",
    "java.nio.file.Path": "pathlib.Path",
    "java.time.Duration": "datetime.timedelta",
    "java.time.Instant": "datetime.datetime",
    "java.time.LocalDate": "datetime.date",
    "java.time.LocalDateTime": "datetime.datetime",
    "java.time.LocalTime": "datetime.time",
    "java.time.OffsetDateTime": "datetime.datetime",
    "java.time.ZonedDateTime": "datetime.datetime",
    "java.util.Collection": "typing.Collection[{}]",
    "java.util.List": "typing.Sequence[{}]",
    "java.util.Map": "typing.Mapping[{}, {}]",
    "java.util.Set": "typing.AbstractSet[{}]",
    "java.util.UUID": "uuid.UUID",
}

_PUBLIC, _STATIC, _ABSTRACT = 0x1, 0x8, 0x400


def is_public(member: Any) -> bool:
    return bool(member.getModifiers() & _PUBLIC)


def is_static(member: Any) -> bool:
    return bool(member.getModifiers() & _STATIC)


def python_name(name: str) -> str:
    return name + "_" * iskeyword(name)


def _is(java_type: Any, kind: str) -> bool:
    return isinstance(java_type, jynx.jclass(f"java.lang.reflect.{kind}"))


def raw(java_type: Any) -> Any:
    return java_type.getRawType() if _is(java_type, "ParameterizedType") else java_type


def supertypes(java_class: Any) -> list[Any]:
    direct = java_class.getGenericSuperclass(), *java_class.getGenericInterfaces()
    return [each for each in direct if each is not None]


def inherited(java_type: Any, outer: Bindings) -> Bindings:
    """What the type variables of this type and of all its supertypes stand for."""
    bindings = {}
    if _is(java_type, "ParameterizedType"):
        pairs = raw(java_type).getTypeParameters(), java_type.getActualTypeArguments()
        bindings = {name: (value, outer) for name, value in zip(*pairs, strict=True)}
    own = dict(bindings)
    for parent in supertypes(raw(java_type)):
        bindings = {**inherited(parent, own), **bindings}
    return bindings


class Types:
    """The types of one stub file. It notes the packages and the type variables that they need."""

    def __init__(self, has_stub: Callable[[Any], bool]) -> None:
        self.has_stub = has_stub
        self.packages: set[str] = set()
        self.variables: set[str] = set()
        # The class whose own variables can be named here.
        self.owner: Any = None

    def name(self, java_class: Any) -> str:
        self.packages.add(java_class.getPackageName())
        return ".".join(map(python_name, java_class.getCanonicalName().split(".")))

    def variable(self, variable: Any) -> str:
        declarer = variable.getGenericDeclaration()
        is_of_method = _is(declarer, "Executable")
        if not (is_of_method or declarer == self.owner):
            return ANY
        name = f"_{variable.getName()}"
        # In a stub, an inner scope cannot declare a variable of an outer one's name.
        if is_of_method or declarer.getDeclaringClass() is not None:
            name += "_of_" + ("method" if is_of_method else declarer.getSimpleName())
        self.variables.add(name)
        return name

    def result(self, java_type: Any, bindings: Bindings) -> str:
        """What Python gets. It may be None, which a stub would only make tiresome to say."""
        if _is(java_type, "TypeVariable"):
            bound = bindings.get(java_type)
            return self.variable(java_type) if bound is None else self.result(*bound)
        if _is(java_type, "WildcardType"):
            limits = [*java_type.getLowerBounds(), *java_type.getUpperBounds()]
            return self.result(limits[0], bindings)
        if (component := _component(java_type)) is not None:
            return f"typing.MutableSequence[{self.result(component, bindings)}]"
        if scalar := _SCALARS.get(raw(java_type).getName()):
            return scalar
        is_object = raw(java_type).getName() == "java.lang.Object"
        return ANY if is_object else self.of_class(java_type, bindings)

    def of_class(self, java_type: Any, bindings: Bindings, is_taken: bool = False) -> str:
        java_class = raw(java_type)
        if not self.has_stub(java_class):
            return ANY
        # A stub's classes are invariant, so a wildcard has to accept anything.
        arguments = [
            ANY if is_taken and _is(each, "WildcardType") else self.result(each, bindings)
            for each in _arguments(java_type)
        ]
        return self.name(java_class) + f"[{', '.join(arguments)}]" * bool(arguments)

    def parameter(self, java_type: Any, bindings: Bindings) -> str:
        """All that Python may pass, but for None."""
        if _is(java_type, "TypeVariable") and java_type in bindings:
            return self.parameter(*bindings[java_type])
        if _is(java_type, "TypeVariable") or _is(java_type, "WildcardType"):
            return self.result(java_type, bindings)
        if (component := _component(java_type)) is not None:
            return f"typing.Sequence[{self.parameter(component, bindings)}]"
        name = raw(java_type).getName()
        if name in _SCALARS or name == "java.lang.Object":
            return _SCALARS.get(name, "builtins.object")
        own = self.of_class(java_type, bindings, is_taken=True)
        if other := _ALSO_TAKES.get(name):
            arguments = [self.result(each, bindings) for each in _arguments(java_type)]
            return f"{own} | {other.format(*arguments, ANY, ANY)}"
        if function := _function(raw(java_type)):
            inner = inherited(java_type, bindings)
            given = [self.result(each, inner) for each in function.getGenericParameterTypes()]
            wanted = self.parameter(function.getGenericReturnType(), inner)
            wanted = "builtins.object" if wanted == "None" else wanted
            return f"typing.Callable[[{', '.join(given)}], {wanted}] | {own}"
        return own


def _arguments(java_type: Any) -> list[Any]:
    return list(java_type.getActualTypeArguments()) if _is(java_type, "ParameterizedType") else []


def _component(java_type: Any) -> Any:
    if _is(java_type, "GenericArrayType"):
        return java_type.getGenericComponentType()
    return raw(java_type).getComponentType()


def _function(java_class: Any) -> Any:
    """The one method that a functional interface leaves open."""
    if not java_class.isInterface() or java_class.isAnnotation():
        return None
    methods = {
        (method.getName(), method.getParameterCount()): method
        for method in java_class.getMethods()
        if method.getModifiers() & _ABSTRACT
    }
    for of_object in ("equals", 1), ("hashCode", 0), ("toString", 0):
        methods.pop(of_object, None)
    return next(iter(methods.values())) if len(methods) == 1 else None
