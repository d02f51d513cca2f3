"""Compiles source that holds NUL or lone surrogates, which CPython's tokeniser refuses.

Each is swapped for a private-use character that the source lacks, and swapped back in the syntax
tree's constants. Outside a literal or a comment it is still a syntax error.
"""

from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import AST

_STAND_INS = range(0x10FFFD, 0xF0000, -1)


def compile_any_text(source: str, filename: str, mode: str) -> CodeType:
    code = parse_any_text(source, filename, mode) if _refused(set(source)) else source
    return compile(code, filename, mode, dont_inherit=True)  # type: ignore[arg-type]


def _refused(letters: set[str]) -> list[str]:
    return [letter for letter in letters if letter == "\0" or "\ud800" <= letter <= "\udfff"]


def parse_any_text(source: str, filename: str, mode: str) -> "AST":
    import ast

    used = set(source)
    refused = _refused(used)
    if not refused:
        return ast.parse(source, filename, mode)

    # An escape in the source must not produce a stand-in either.
    lowered = source.lower()
    free = (n for n in _STAND_INS if chr(n) not in used and f"{n:08x}" not in lowered)
    swaps = dict(zip(map(ord, refused), free, strict=False))
    restore = {stand_in: original for original, stand_in in swaps.items()}
    tree = ast.parse(source.translate(swaps), filename, mode)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = node.value.translate(restore)
    return tree
