"""The home page: where to begin, and a map of the course."""

from html import escape
from itertools import groupby

import streamlit as st

from mcmc_ui.course import CHAPTERS, LECTURES_SCRIPT, Chapter
from mcmc_ui.player.assets import ADDRESS
from mcmc_ui.report import show_title


def show_home() -> None:
    show_title("MCMC Lab", "Watch sampling algorithms work, one step at a time, beside the exact answer.")
    with st.container(key="lab-map"):
        with st.container(horizontal=True, key="lab-begin"):
            st.page_link(
                CHAPTERS["monte-carlo"].script,
                label="**New to sampling?** Begin with darts",
                icon=":material/flag:",
            )
            st.page_link(
                CHAPTERS["metropolis-hastings"].script,
                label="**Here for MCMC?** See Metropolis-Hastings",
                icon=":material/play_circle:",
            )
            st.page_link(
                LECTURES_SCRIPT, label="**Teaching?** Open the lectures", icon=":material/co_present:"
            )
        for number, (section, chapters) in enumerate(
            groupby(CHAPTERS.values(), lambda chapter: chapter.section), 1
        ):
            st.html(f"<h2>{number}. {escape(section)}</h2>")
            with st.container(key=f"lab-cards-{number}"):
                for chapter in chapters:
                    _card(chapter)


def _card(chapter: Chapter) -> None:
    with st.container(border=True, key=f"lab-card-{chapter.slug}"):
        st.html(f'<img alt="" src="{ADDRESS}/{chapter.slug}-{st.context.theme.type or "light"}.webp">')
        st.page_link(chapter.script, label=chapter.title)
        st.html(f'<p class="lab-sentence">{escape(chapter.sentence)}</p>')
