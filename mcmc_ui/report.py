"""The estimates beside their exact answers, and the sentences that judge a run."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from mcmc_core import Comparison
from mcmc_core.comparison import significant
from mcmc_ui.safe_text import plain
from mcmc_ui.topic import Note

MAX_CARDS = 10  # more numbers than this are set smaller
_KINDS = {
    "good": (st.success, ":material/check_circle:"),
    "info": (st.info, ":material/info:"),
    "warning": (st.warning, ":material/warning:"),
    "bad": (st.error, ":material/error:"),
}


def show_title(title: str, sentence: str) -> None:
    st.html(f'<div class="lab-title"><h1>{escape(title)}</h1><p>{escape(sentence)}</p></div>')


def show_note(note: Note) -> None:
    box, icon = _KINDS[note.kind]
    box(plain(note.text), icon=icon)


def show_numbers(numbers: Iterable[Comparison]) -> None:
    if markup := numbers_html(numbers):
        st.html(markup)


def numbers_html(numbers: Iterable[Comparison]) -> str:
    numbers = list(numbers)
    if not numbers:
        return ""
    layout = "lab-cards" if len(numbers) <= MAX_CARDS else "lab-cards lab-many"
    has_errors = any(number.error_text for number in numbers)
    key = (
        '<p class="lab-key">± is one standard error: the typical size of the Monte Carlo error.</p>'
        * has_errors
    )
    return f'<dl class="{layout}">{"".join(map(_card, numbers))}</dl>{key}'


def _card(number: Comparison) -> str:
    error = f" <small>± {number.error_text}</small>" if number.error_text else ""
    lines = [
        f"<dt>{escape(number.label)}</dt>",
        f'<dd class="lab-value">{escape(number.value_text)}{error}</dd>',
    ]
    if number.exact_text:
        lines.append(f"<dd>{escape(number.exact_label)}: <b>{escape(number.exact_text)}</b></dd>")
    if number.disagrees:
        distance = number.estimate.errors_from(number.exact_value)
        amount = f"{significant(distance, 2)} standard errors" if distance < 1000 else "far"
        lines.append(f'<dd class="lab-off">✗ {amount} off</dd>')
    if number.help:
        lines.append(f'<dd class="lab-help">{escape(number.help)}</dd>')
    return f"<div>{''.join(lines)}</div>"
