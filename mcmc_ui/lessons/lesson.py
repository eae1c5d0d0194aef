"""What a lesson is. The fields are those of its file, which docs/lessons.md describes."""

from dataclasses import dataclass, field
from typing import Any

from mcmc_ui.course import CHAPTERS
from mcmc_ui.topic import Topic


@dataclass(frozen=True)
class Choice:
    text: str
    right: bool = False
    holds: tuple[str, ...] = ()
    feedback: str = ""


@dataclass(frozen=True)
class Question:
    ask: str
    explain: str = ""
    answer: float | None = None
    tolerance: float | None = None
    measure: str = ""
    too_low: str = ""
    too_high: str = ""
    choice: tuple[Choice, ...] = ()


@dataclass(frozen=True)
class LessonScene:
    page: str
    title: str = ""
    text: str = ""
    notes: str = ""
    minutes: float | None = None
    step: int | None = None
    clicks: int = 0
    controls: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    question: Question | None = None

    @property
    def topic(self) -> Topic:
        return CHAPTERS[self.page].topic

    @property
    def page_settings(self) -> Any:
        return self.topic.parse(self.settings)[0]

    @property
    def heading(self) -> str:
        return self.title or CHAPTERS[self.page].title


@dataclass(frozen=True)
class Lesson:
    title: str = "My lecture"
    scene: tuple[LessonScene, ...] = ()

    @property
    def minutes(self) -> float:
        return sum(scene.minutes or 0 for scene in self.scene)
