"""A script and a notebook that reproduce a page's numbers.

They are not written separately from the page: they are the source of the view's own ``run`` and
``numbers``, with whatever those use, and the settings as plain values.
"""

import ast
import functools
import inspect
import json
import symtable
import sys
from collections.abc import Callable, Iterator
from pathlib import PureWindowsPath
from types import ModuleType
from typing import Any

from mcmc_ui.cache import cached
from mcmc_ui.course import CHAPTERS
from mcmc_ui.settings import Settings, Upload
from mcmc_ui.topic import Topic

_ANY_TERMINAL = """\
if hasattr(sys.stdout, "reconfigure"):  # Windows would otherwise fail to write π or σ to a file
    sys.stdout.reconfigure(encoding="utf-8")"""


def script(topic: Topic, settings: Settings) -> str:
    imports, *rest = _cells(topic, settings)
    head = f'"""{_heading(topic, settings)}"""\n\nimport sys\n{imports}\n\n{_ANY_TERMINAL}'
    return "\n\n\n".join([head, *rest]) + "\n"


def notebook(topic: Topic, settings: Settings) -> str:
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": f"# {_heading(topic, settings)}"}]
    cells += [
        {"cell_type": "code", "source": code, "execution_count": None, "outputs": []}
        for code in _cells(topic, settings)
    ]
    return json.dumps(
        {
            "cells": [cell | {"id": f"cell-{index}", "metadata": {}} for index, cell in enumerate(cells)],
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
            "nbformat": 4,
            "nbformat_minor": 5,
        },
        indent=1,
    )


def _heading(topic: Topic, settings: Settings) -> str:
    return (
        f"{CHAPTERS[topic.slug].title}: {topic.view(settings).title}\n\n"
        "From MCMC Lab. Run it where MCMC Lab is installed, with any uploaded file in the working folder.\n"
    )


def _cells(topic: Topic, settings: Settings) -> list[str]:
    view, shown, computed = (
        topic.view(settings),
        topic.effective(settings),
        topic.effective(settings, for_run=True),
    )
    source = _Source(view.run, view.numbers)
    code = "\n\n\n".join(source.definitions.values())
    mentioned = {node.attr for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Attribute)}
    values = {
        name: value
        for name, value in vars(shown).items()
        if name in mentioned or name in topic.active(settings)
    }
    imports = source.imports | {"from dataclasses import dataclass"}
    if source.uses_uploads or any(isinstance(value, Upload) for value in values.values()):
        imports.add("from pathlib import Path")
    # A setting that changes only the display is at its default for the run, as on the page.
    resets = ", ".join(
        f"{name}={_literal(getattr(computed, name))}"
        for name in values
        if getattr(computed, name) != values[name]
    )
    fields = "".join(f"\n    {name}: {_kind(value)} = {_literal(value)}" for name, value in values.items())
    aliases = "".join(
        f"\n\n\n{name} = {meaning}" for name, meaning in source.aliases.items() if name != meaning
    )
    return [
        "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line))),
        f"@dataclass(frozen=True)\nclass Settings:{fields}{aliases}",
        code,
        f"result = {view.run.__name__}(Settings({resets}))\n"
        f"for number in {view.numbers.__name__}(Settings(), result).values():\n    print(number)",
    ]


def _literal(value: Any) -> str:
    """``repr`` keeps any text a string. Of a file's name only the last part counts, on any system."""
    return f"Path({PureWindowsPath(value.name).name!r})" if isinstance(value, Upload) else repr(value)


def _kind(value: Any) -> str:
    return "Path" if isinstance(value, Upload) else "object" if value is None else type(value).__name__


class _Source:
    """The top-level statements that some functions need, each after those that it needs itself."""

    def __init__(self, *functions: Callable[..., Any]) -> None:
        self.imports: set[str] = set()
        self.aliases: dict[str, str] = {}
        self.definitions: dict[tuple[str, int], str] = {}
        self._meanings: dict[str, Any] = {}
        for function in functions:
            module = sys.modules[function.__module__]
            if getattr(module, function.__name__, None) is not function:
                raise TypeError(f"{function!r} must be a top-level function, so that a script can hold it.")
            self._add(module, function.__name__)

    @property
    def uses_uploads(self) -> bool:
        return "Path" in self.aliases.values()

    def _add(self, module: ModuleType, name: str, again: bool = False) -> None:
        if name not in _statements(module):
            return  # a builtin
        value, node = vars(module).get(name), _statements(module)[name]
        if name in self._meanings and not again:
            if self._meanings[name] is not value:
                raise TypeError(f"“{name}” has two meanings in one script; rename that of {module.__name__}.")
            return
        self._meanings[name] = value
        if isinstance(value, type) and issubclass(value, Settings | Upload):
            self.aliases[name] = "Settings" if issubclass(value, Settings) else "Path"
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._add_import(node, name)
        else:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            lines = _lines(module)[first - 1 : node.end_lineno]
            code = "\n".join(line for line in lines if line != f"@{cached.__name__}")
            for needed in _globals_of(symtable.symtable(code, "", "exec")):
                self._add(module, needed)
            self.definitions[module.__name__, first] = code

    def _add_import(self, node: ast.Import | ast.ImportFrom, name: str) -> None:
        alias = next(alias for alias in node.names if _bound_name(alias) == name)
        origin = getattr(node, "module", None) or alias.name
        if not origin.startswith("mcmc_ui"):
            single = (
                ast.Import([alias]) if isinstance(node, ast.Import) else ast.ImportFrom(origin, [alias], 0)
            )
            self.imports.add(ast.unparse(single))
        elif alias.asname or inspect.ismodule(self._meanings[name]):
            raise TypeError(
                f"Import what a script needs from {origin} by its own name, not through “{name}”."
            )
        else:
            self._add(sys.modules[origin], name, again=True)


def _bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.split(".")[0]


@functools.cache
def _lines(module: ModuleType) -> list[str]:
    return inspect.getsource(module).splitlines()


@functools.cache
def _statements(module: ModuleType) -> dict[str, ast.stmt]:
    """The statement that binds each of a module's names."""
    found: dict[str, ast.stmt] = {}
    for node in ast.parse("\n".join(_lines(module))).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [_bound_name(alias) for alias in node.names]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        else:
            targets = getattr(node, "targets", None) or [getattr(node, "target", ast.Pass())]
            names = [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
        found |= dict.fromkeys(names, node)
    return found


def _globals_of(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()
    )
    for inner in table.get_children():
        yield from _globals_of(inner)
