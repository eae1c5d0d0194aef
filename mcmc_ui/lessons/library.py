"""The lessons that come with the product."""

import functools
from pathlib import Path

from mcmc_ui.course import Chapter
from mcmc_ui.lessons.file import parse_lesson
from mcmc_ui.lessons.lesson import Lesson

# By the name that a link uses. The files are numbered in teaching order.
LECTURES = {
    path.stem.split("-", 1)[1]: path for path in sorted(Path(__file__).parent.glob("lectures/*.toml"))
}


@functools.cache
def built_in(path: Path) -> Lesson:
    return parse_lesson(path.read_text(encoding="utf-8"))


def try_this(chapter: Chapter) -> Lesson:
    return built_in(chapter.folder / "lesson.toml")
