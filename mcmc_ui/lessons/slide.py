"""A lesson's scene as the browser's deck shows it: all its text final, with the run's numbers written in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mcmc_core import InputError
from mcmc_core.comparison import significant
from mcmc_ui.lessons.claims import MENTION, Numbers, fill
from mcmc_ui.lessons.lesson import Lesson, LessonScene, Question
from mcmc_ui.result import Result, compute

MAX_NUMBERS = 3  # in the line under a slide's text


@dataclass(frozen=True)
class Slide:
    words: dict[str, Any]
    scene: bytes = b""


def slide(
    lesson: Lesson,
    index: int,
    written: Any = None,
    moved: Any = None,
    progress: Callable[..., None] | None = None,
) -> Slide:
    """The slide for one scene. A scene that cannot be run gives a slide that says why.

    ``written`` is the scene's settings with their uploads. ``moved`` is those after the lecturer has used
    the controls: the picture follows them, while the text keeps the numbers that it was written for.
    """
    scene = lesson.scene[index]
    words: dict[str, Any] = {
        "lesson": lesson.title,
        "index": index,
        "count": len(lesson.scene),
        "title": scene.heading,
    }
    written = written or scene.page_settings
    try:
        result = compute(scene.topic, written, progress)
    except InputError as error:
        return Slide(words | {"text": scene.text, "notes": scene.notes, "error": str(error)})
    numbers = result.numbers
    words |= {
        "text": fill(scene.text, numbers),
        "notes": fill(scene.notes, numbers),
        "step": scene.step,
        "clicks": scene.clicks,
        "question": scene.question and _question(scene.question, numbers),
    }
    try:
        result = compute(scene.topic, moved or written, progress)
    except InputError as error:
        return Slide(words | {"error": str(error)})
    return Slide(words | _findings(scene, result), result.scene)


def _findings(scene: LessonScene, result: Result) -> dict[str, Any]:
    """The numbers that the scene speaks of, or else the first with an exact answer, and any doubt."""
    texts = (scene.question.explain if scene.question else "") + scene.text + scene.notes
    named = [match[1] for match in MENTION.finditer(texts) if match[1] in result.numbers]
    compared = [name for name, number in result.numbers.items() if number.exact_text]
    chosen = list(dict.fromkeys(named or (compared or list(result.numbers))[:2]))[:MAX_NUMBERS]
    doubts = [note.text for note in result.notes if note.kind in ("warning", "bad")]
    return {
        "numbers": [str(number) for name, number in result.numbers.items() if name in chosen],
        "doubt": "".join(doubts[:1]),
    }


def _question(question: Question, numbers: Numbers) -> dict[str, Any]:
    words: dict[str, Any] = {"ask": fill(question.ask, numbers), "explain": fill(question.explain, numbers)}
    if question.answer is None:
        choices = [
            {
                "text": fill(choice.text, numbers),
                "right": choice.right,
                "feedback": fill(choice.feedback, numbers),
            }
            for choice in question.choice
        ]
        return words | {
            "choices": choices,
            "answer": next(choice["text"] for choice in choices if choice["right"]),
        }
    tolerance = question.tolerance or 0.0
    reach = tolerance + 1e-12 * (abs(question.answer) + tolerance)  # so that 0.3 is within 0.1 of 0.4
    return words | {
        "answer": significant(question.answer, 6)
        + (f", give or take {significant(tolerance, 6)}" if tolerance else ""),
        "low": max(question.answer - reach, -1e308),
        "high": min(question.answer + reach, 1e308),
        "tooLow": fill(question.too_low, numbers) or "That is too low.",
        "tooHigh": fill(question.too_high, numbers) or "That is too high.",
    }
