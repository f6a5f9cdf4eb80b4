"""The Python source of kernels, types and constants, with its comments."""

import ast
import inspect
import io
import sys
import tokenize
from functools import cache

from flickcue.core.errors import FlickcueError


class OutsideSubsetError(FlickcueError):
    """A kernel uses something that has no translation."""


class ModuleSource:
    """One module."""

    def __init__(self, module: str) -> None:
        self.module = sys.modules[module]
        self.short_name = module.rpartition(".")[2]
        text = inspect.getsource(self.module)
        self.tree = ast.parse(text)
        self._trailing: dict[int, str] = {}  # comments, by line
        self._alone: dict[int, str] = {}
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                comments = self._alone if token.line.lstrip().startswith("#") else self._trailing
                comments[token.start[0]] = token.string.removeprefix("#").strip()

    def definition(self, name: str) -> ast.FunctionDef | ast.ClassDef:
        definitions = (node for node in self.tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef))
        return next(node for node in definitions if node.name == name)

    def assignment(self, name: str) -> tuple["ModuleSource", ast.stmt]:
        """Where a constant that this module uses was given its value."""
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
                return source_of(node.module).assignment(name)
            if isinstance(node, ast.Assign | ast.AnnAssign) and name in names_in(node, ast.Store):
                return self, node
        raise OutsideSubsetError(f"{self.module.__file__}: {name} must be assigned or imported under that name.")

    def commented(self, node: ast.stmt, lines: list[str]) -> list[str]:
        """The translation of `node`, with the comments above it and beside its first line."""
        first = node.lineno
        while first - 1 in self._alone:
            first -= 1
        above = [f"// {self._alone[line]}" for line in range(first, node.lineno)]
        beside = f"  // {self._trailing[node.lineno]}" if node.lineno in self._trailing else ""
        return [*above, lines[0] + beside, *lines[1:]]

    def refusal(self, node: ast.stmt | ast.expr, why: str) -> OutsideSubsetError:
        code = ast.unparse(node).partition("\n")[0]
        return OutsideSubsetError(f"{self.module.__file__}:{node.lineno}: `{code}` cannot be written as C: {why}.")


source_of = cache(ModuleSource)


def docstring_of(node: ast.Module | ast.FunctionDef | ast.ClassDef) -> list[str]:
    """As lines of C."""
    return [f"// {line}".rstrip() for line in (ast.get_docstring(node) or "").splitlines()]


@cache
def names_in(node: ast.AST, use: type[ast.expr_context] = ast.expr_context) -> frozenset[str]:
    """The variables that `node` reads (ast.Load), assigns (ast.Store), or either."""
    return frozenset(each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use))
