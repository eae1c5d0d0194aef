"""A page's settings: one frozen dataclass whose fields carry their limits and help.

The same value drives the widgets, the link, the cache key, a lesson's scene and the exported script,
and ``parse`` checks it wherever it comes from. Field names and option keys are stored in users' links
and lesson files, so they are never renamed.
"""

import dataclasses
import hashlib
import json
import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from mcmc_core import InputError, checks

Changes = Mapping[str, Any]
Options = Mapping[str, str] | Callable[[Any], Mapping[str, str]]
MAX_TEXT = 500  # characters, unless a field says otherwise
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Upload:
    """A user's file. It reads like a ``Path``, which stands in for it in an exported script.

    Links and lessons hold only its name and digest, so ``data`` is None until the user supplies it.
    """

    name: str
    digest: str
    data: bytes | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, name: str, data: bytes) -> "Upload":
        return cls(name[:200], hashlib.sha256(data).hexdigest(), data)

    def read_bytes(self) -> bytes:
        if self.data is None:
            raise InputError(
                f"This run uses the file “{self.name}”, which a link or lesson cannot carry. Upload it."
            )
        return self.data


@dataclass(frozen=True, kw_only=True)
class Control:
    """What every setting has.

    ``when(settings)`` hides the control where it does not apply; a run then sees its default.
    ``then(settings)`` gives further changes that follow when the user changes this setting, and
    ``resets`` names settings that go back to their defaults. With ``display``, the setting changes
    only the picture: the run sees its default and is not repeated.
    """

    label: str
    help: str = ""
    when: Callable[[Any], bool] | None = None
    then: Callable[[Any], Changes] | None = None
    resets: Sequence[str] = ()
    display: bool = False

    def read(self, raw: Any) -> Any:
        """The value for a link's text, a lesson's entry or a widget's result."""
        raise NotImplementedError

    def write(self, value: Any) -> Any:
        """The value as a lesson file holds it."""
        return value


@dataclass(frozen=True, kw_only=True)
class Number(Control):
    low: float
    high: float
    whole: bool
    step: float | None = None
    log: bool = False
    slider: bool = True
    optional: bool = False
    placeholder: str = "automatic"

    def read(self, raw: Any) -> float | None:
        if self.optional and raw in (None, ""):
            return None
        if isinstance(raw, str):
            try:
                raw = float(raw)
            except ValueError:
                raise InputError(f"It must be a number, not {reprlib.repr(raw)}.") from None
        if self.whole:
            return checks.count("It", raw, int(self.low), self.high)
        return checks.real("It", raw, self.low, self.high)

    def write(self, value: float | None) -> float | str:
        return "" if value is None else value


@dataclass(frozen=True, kw_only=True)
class Toggle(Control):
    mistake: bool = False

    def read(self, raw: Any) -> bool:
        answers = {"true": True, "1": True, "false": False, "0": False}
        return answers[checks.one_of("It", str(raw).lower(), answers)]


@dataclass(frozen=True, kw_only=True)
class Words(Control):
    max_chars: int = MAX_TEXT
    lines: int = 1
    placeholder: str = ""

    def read(self, raw: Any) -> str:
        if not isinstance(raw, str):
            raise InputError(f"It must be text, not {reprlib.repr(raw)}.")
        if len(raw) > self.max_chars:
            raise InputError(f"It must be at most {self.max_chars:,} characters long, not {len(raw):,}.")
        return raw


@dataclass(frozen=True, kw_only=True)
class Choice(Words):
    options: Options
    radio: bool = False

    def read(self, raw: Any) -> str:
        # Options that depend on other settings, such as a table's columns, are checked by the run.
        return super().read(raw) if callable(self.options) else checks.one_of("It", raw, self.options)


@dataclass(frozen=True, kw_only=True)
class Choices(Control):
    options: Options
    most: int
    placeholder: str = "automatic"

    def read(self, raw: Any) -> tuple[str, ...]:
        one = Choice(label=self.label, options=self.options)
        return tuple(dict.fromkeys(one.read(item) for item in _items(raw, self.most)))


@dataclass(frozen=True, kw_only=True)
class Rows(Control):
    cell: Control
    most: int
    width: tuple[int, int]
    show: Callable[[Any], Any] | None = None
    keep: Callable[[Any, Any], Any] | None = None
    growable: bool = False

    def read(self, raw: Any) -> tuple[tuple[Any, ...], ...]:
        rows = [_items(row, self.width[1], self.width[0]) for row in _items(raw, self.most)]
        return tuple(tuple(map(self.cell.read, row)) for row in rows)


@dataclass(frozen=True, kw_only=True)
class File(Control):
    types: Sequence[str]

    def read(self, raw: Any) -> Upload | None:
        if raw is None or isinstance(raw, Upload):
            return raw
        if raw == "":
            return None
        if not (match := re.fullmatch(r"([0-9a-f]{64}):(.{1,200})", str(raw))):
            raise InputError("It must name an uploaded file. Upload the file on the page.")
        return Upload(match[2], match[1])

    def write(self, value: Upload | None) -> str:
        return "" if value is None else f"{value.digest}:{value.name}"


def _items(raw: Any, most: int, least: int = 0) -> Sequence[Any]:
    if isinstance(raw, str):
        try:
            raw = json.loads(raw)
        except (ValueError, RecursionError):
            raw = None
    if not isinstance(raw, list | tuple):
        raise InputError("It must be a list in square brackets.")
    if not least <= len(raw) <= most:
        raise InputError(f"It must have from {least} to {most:,} entries, not {len(raw):,}.")
    return raw


def _field(default: Any, control: Control) -> Any:
    return field(default=control.read(default), metadata={"control": control})


def slider(default: float, low: float, high: float, label: str, help: str, **more: Any) -> Any:
    """A slider, of whole numbers if ``default`` is an int. Takes ``step`` or ``log=True``."""
    return _field(
        default, Number(label=label, help=help, low=low, high=high, whole=isinstance(default, int), **more)
    )


def number(default: float | None, low: float, high: float, label: str, help: str, **more: Any) -> Any:
    """A box to type a number in. With ``default=None`` it may be left empty, and shows ``placeholder``."""
    more = {"whole": isinstance(default, int), "optional": default is None, "slider": False, **more}
    return _field(default, Number(label=label, help=help, low=low, high=high, **more))


def toggle(default: bool, label: str, help: str, **more: Any) -> Any:
    return _field(default, Toggle(label=label, help=help, **more))


def mistake(label: str, help: str, **more: Any) -> Any:
    """A mistake switch: off by default, and marked as wrong on the picture when on."""
    return toggle(False, label, help, mistake=True, **more)


def text(default: str, label: str, help: str, **more: Any) -> Any:
    """A text box. Takes ``max_chars``, ``lines`` and ``placeholder``."""
    return _field(default, Words(label=label, help=help, **more))


def choice(default: str, options: Options, label: str, help: str, **more: Any) -> Any:
    """One of ``options``, which maps stored keys to labels or is a function of the settings that does."""
    return _field(default, Choice(label=label, help=help, options=options, **more))


def choices(default: Sequence[str], options: Options, label: str, help: str, most: int, **more: Any) -> Any:
    """Up to ``most`` of ``options``, as a tuple."""
    return _field(default, Choices(label=label, help=help, options=options, most=most, **more))


def rows(
    label: str,
    cell: Literal["number", "whole", "text"],
    most: int,
    width: tuple[int, int],
    default: Sequence[Sequence[Any]] = (),
    **more: Any,
) -> Any:
    """Up to ``most`` rows, each of ``width`` (least, most) cells, as a tuple of tuples.

    By itself this has no widget: it holds what clicks and strokes bring. With ``show(settings)``, which
    returns a DataFrame, it is an editable table. An edit stores the frame's cells, or else what
    ``keep(settings, edited_frame)`` returns. ``growable`` lets the user add and delete rows.
    """
    limit = 1e15 if cell == "whole" else 1e300
    kind = (
        Words(label=label)
        if cell == "text"
        else Number(label=label, low=-limit, high=limit, whole=cell == "whole")
    )
    return _field(default, Rows(label=label, cell=kind, most=most, width=width, **more))


def upload(label: str, help: str, types: Sequence[str], **more: Any) -> Any:
    """A file: None, or an ``Upload`` with ``name`` and ``read_bytes()``."""
    return _field(None, File(label=label, help=help, types=types, **more))


@dataclass(frozen=True)
class Settings:
    """The base of every page's settings. An empty ``view`` is the page's first."""

    view: str = text("", "View", "")
    seed: int = number(0, 0, MAX_SEED, "Seed", "The same seed always gives the same run.")


S = TypeVar("S", bound=Settings)


def controls(settings: Settings | type[Settings]) -> dict[str, Control]:
    return {entry.name: entry.metadata["control"] for entry in dataclasses.fields(settings)}


def parse(base: S, raw: Changes) -> tuple[S, dict[str, str]]:
    """``base`` with every valid entry of ``raw`` applied, and the reason for each entry that was refused."""
    known, values, refused = controls(base), {}, {}
    for name, entry in raw.items():
        try:
            if name not in known:
                raise InputError("This page has no such setting.")
            values[name] = known[name].read(entry)
        except InputError as error:
            refused[name] = str(error)
    return dataclasses.replace(base, **values), refused


def as_text(value: Any) -> str:
    """A written value as a link holds it."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
