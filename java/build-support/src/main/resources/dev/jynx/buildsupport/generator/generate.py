"""generate.py SOURCES OUTPUT PACKAGE MODULE...: writes a Java interface for each module."""

from __future__ import annotations

import hashlib
import json
import sys
from pathlib import Path
from string import Template

from classes import distinct
from hints import Types
from java_files import JavaFile, JavaFiles
from java_text import RESERVED, compilation_unit, string, use
from methods import Methods
from sources import Function, Module, Project, Refusal

_HERE = Path(__file__).parent

_FACTORIES = Template("""\
/** Imports the module in a namespace. */
static $interface of($Python python) {
  return python.importModule($module).as($interface.class);
}

/** Sends each call to a free worker. */
static $interface of($PythonPool pool) {
  return pool.as($module, $interface.class);
}
""")

_ATTRIBUTE = Template("""\
/** Returns any attribute of the module. The default methods reach Python through this. */
@$PyName("__getattribute__")
$PyObject moduleAttribute($String name);
""")

_API = ("Python", "PythonPool", "PyName", "PyObject", "PyException", "TypeRef")
_CLASSES = {name: use(f"dev.jynx.{name}") for name in _API} | {
    "String": use("java.lang.String"),
    "Future": use("java.util.concurrent.CompletableFuture"),
}


def _fill(types: Types, module: Module, refusals: list[str]) -> Methods:
    """Goes on after a refusal, so that one build names them all."""
    file = types.files.of(module)
    values = {"interface": file.name, "module": string(module.name), **_CLASSES}
    file.methods.append(_FACTORIES.substitute(values))
    methods = Methods(types, file)
    functions: list[str] = []
    for found in module.public():
        try:
            if isinstance(found.node, Function):
                distinct([*functions, found.name], found.scope, found.node)
                functions.append(found.name)
                methods.add(found, found.node)
            else:
                types.classes.of(found)
        except Refusal as refusal:
            refusals.append(str(refusal))
    if methods.calls:
        file.methods.append(_ATTRIBUTE.substitute(values))
    return methods


def _pieces(parts: list[str]) -> str:
    return "\n".join(f"    {string(part)}," for part in parts)


def _calls_class(file: JavaFile, methods: Methods, types: Types) -> str:
    plans = json.dumps([methods.calls, types.classes.records])
    source = (_HERE / "arguments.py").read_text("utf-8")
    digest = hashlib.sha256((plans + source).encode()).hexdigest()[:12]
    return Template((_HERE / "Calls.template").read_text("utf-8")).substitute(
        _CLASSES,
        interface=file.name,
        name=string(f"_jynx_calls_{digest}"),
        plans=_pieces([plans[at : at + 80] for at in range(0, len(plans), 80)]),
        source=_pieces(source.splitlines(keepends=True)),
    )


def generate(sources: Path, output: Path, package: str, names: list[str]) -> None:
    if not all(part.isidentifier() and part not in RESERVED for part in package.split(".")):
        raise Refusal(f"interfacePackage is '{package}', which is no Java package.")
    project, types = Project(sources), Types(JavaFiles(package))
    refusals: list[str] = []
    chosen = {}
    for name in dict.fromkeys(names):
        module = project.module(name)
        if module is None or not module.path.is_file():
            raise Refusal(f"{sources} has no module '{name}'. Name it as `import` would.")
        chosen[name] = _fill(types, module, refusals)
    if refusals:
        raise Refusal("\n".join(dict.fromkeys(refusals)))
    interfaces = {file.name for file in types.files.all.values()}
    for name, file in types.files.all.items():
        folder = output.joinpath(*file.package.split("."))
        folder.mkdir(parents=True, exist_ok=True)
        units = {file.name: file.text()}
        if name in chosen and chosen[name].calls:
            units[f"{file.name}Calls"] = _calls_class(file, chosen[name], types)
        for own, body in units.items():
            text = compilation_unit(file.package, body, own, interfaces | set(file.types))
            (folder / f"{own}.java").write_bytes(text)


if __name__ == "__main__":
    try:
        generate(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:])
    except Refusal as refused:
        sys.exit(str(refused))
