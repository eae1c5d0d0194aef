"""Reading and writing lesson files. A fault's message names the scene and the field."""

import dataclasses
import reprlib
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import tomli_w

from mcmc_core import InputError, checks
from mcmc_core.readers.files import decode
from mcmc_ui.course import CHAPTERS
from mcmc_ui.lessons.claims import Claim
from mcmc_ui.lessons.lesson import Choice, Lesson, LessonScene, Question
from mcmc_ui.settings import Words, controls

FORMAT = 1
MAX_LESSON_BYTES = 1_000_000
MAX_SCENES = 200
MAX_LESSON_TEXT = 2000
MAX_CHOICES = 6

T = TypeVar("T")
Reader = Callable[[Any], Any]


def read_lesson(data: bytes) -> Lesson:
    """The lesson in a file, in whatever encoding an editor has saved it."""
    _check_size(data)
    return parse_lesson(decode(data))


def _check_size(data: bytes) -> None:
    if len(data) > MAX_LESSON_BYTES:
        raise InputError(f"A lesson may be at most {MAX_LESSON_BYTES:,} bytes. Split it into several.")


def parse_lesson(text: str) -> Lesson:
    _check_size(text.encode(errors="replace"))
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a lesson file: its TOML cannot be read. {error}.") from None
    version = table.pop("format", None)
    if type(version) is not int or version < 1:
        raise InputError(f"This is not a lesson file: it must begin with the line format = {FORMAT}.")
    if version > FORMAT:
        raise InputError("This lesson was written by a later release. Update MCMC Lab to open it.")
    scenes = table.pop("scene", [])
    lesson = _record(Lesson, table, {"title": _text})
    with _within("Field “scene”"):
        scenes = _list(scenes, MAX_SCENES)
    return dataclasses.replace(lesson, scene=tuple(_numbered("Scene", scenes, _scene)))


def write_lesson(lesson: Lesson) -> str:
    return tomli_w.dumps({"format": FORMAT, "title": lesson.title} | _table(lesson))


def _table(value: Any) -> Any:
    """A record as TOML holds it, without the fields that are at their defaults."""
    if isinstance(value, tuple):
        return [_table(item) for item in value]
    if not dataclasses.is_dataclass(value):
        return value
    entries = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
    return {field.name: _table(entry) for field, entry in entries if entry != field.default}


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _numbered(noun: str, tables: list[Any], read: Callable[[Any], T]) -> Iterator[T]:
    for number, table in enumerate(tables, 1):
        title = table.get("title") if isinstance(table, dict) else None
        with _within(f"{noun} {number}" + (f" (“{title[:60]}”)" if isinstance(title, str) else "")):
            yield read(table)


def _record(kind: Callable[..., T], table: Any, readers: Mapping[str, Reader], required: str = "") -> T:
    values = {}
    for name, raw in _mapping(table).items():
        with _within(f"field “{name[:60]}”"):
            if name not in readers:
                raise InputError(f"There is no such field. The fields here are {', '.join(readers)}.")
            values[name] = readers[name](raw)
    if required and not values.get(required):
        raise InputError(f"field “{required}” is missing or empty. Fill it in.")
    return kind(**values)


_text = Words(label="", max_chars=MAX_LESSON_TEXT).read


def _mapping(raw: Any) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise InputError(f"It must be a table of fields, not {reprlib.repr(raw)}.")
    return raw


def _list(raw: Any, most: int) -> list[Any]:
    if not isinstance(raw, list) or len(raw) > most:
        raise InputError(f"It must be a list of at most {most} entries.")
    return raw


def _scene(table: Any) -> LessonScene:
    readers: dict[str, Reader] = {
        "page": lambda raw: checks.one_of("It", raw, CHAPTERS),
        "title": _text,
        "text": _text,
        "notes": _text,
        "minutes": lambda raw: checks.real("It", raw, 0, 600),
        "step": lambda raw: checks.count("It", raw, 0, 1e9),
        "clicks": lambda raw: checks.count("It", raw, 0, 100),
        "controls": lambda raw: tuple(dict.fromkeys(map(_text, _list(raw, 12)))),
        "settings": _mapping,
        "question": _question,
    }
    scene = _record(LessonScene, table, readers, required="page")
    settings, refused = scene.topic.parse(scene.settings)
    for name, reason in refused.items():
        raise InputError(f"field “settings.{name[:60]}”: {reason}")
    with _within("field “controls”"):
        for name in scene.controls:
            checks.one_of("Each", name, [known for known in controls(settings) if known != "view"])
    return scene


def _question(table: Any) -> Question:
    readers: dict[str, Reader] = dict.fromkeys(("ask", "explain", "measure", "too_low", "too_high"), _text)
    readers["answer"] = lambda raw: checks.real("It", raw)
    readers["tolerance"] = lambda raw: checks.real("It", raw, 0)
    readers["choice"] = lambda raw: tuple(_numbered("choice", _list(raw, MAX_CHOICES), _choice))
    question = _record(Question, table, readers, required="ask")
    if (question.answer is None) == (not question.choice):
        raise InputError("Give it either choices or a numeric answer.")
    if question.answer is not None and question.tolerance is None:
        raise InputError("field “tolerance” is missing. Say how far from the answer still counts.")
    if question.choice and (len(question.choice) < 2 or sum(choice.right for choice in question.choice) != 1):
        raise InputError("Give it at least two choices, and mark exactly one as right.")
    return question


def _choice(table: Any) -> Choice:
    readers: dict[str, Reader] = {
        "text": _text,
        "right": lambda raw: checks.one_of("It", raw, (True, False)),
        "holds": lambda raw: tuple(Claim.parse(_text(claim)).text for claim in _list(raw, 12)),
        "feedback": _text,
    }
    return _record(Choice, table, readers, required="text")
