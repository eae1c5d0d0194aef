"""The script that Streamlit runs on every interaction: the navigation, then the chosen page."""

from pathlib import Path

import streamlit as st

from mcmc_ui import DASHBOARD
from mcmc_ui.course import CHAPTERS, LECTURES_SCRIPT
from mcmc_ui.loading import safe_to_import
from mcmc_ui.player.assets import WEB
from mcmc_ui.player.component import preload

st.set_page_config(page_icon="🎲", layout="wide")
st.html(Path(__file__).with_name("page.css"))
st.html(WEB / "numbers.css")
preload()

sections = {"": [st.Page(DASHBOARD / "pages" / "home.py", title="MCMC Lab", default=True)]}
sections[""].append(st.Page(LECTURES_SCRIPT, title="Lectures", url_path="lectures"))
for chapter in CHAPTERS.values():
    page = st.Page(chapter.script, title=chapter.title, url_path=chapter.slug)
    sections.setdefault(chapter.section, []).append(page)
chosen = st.navigation(sections, position="top")
with safe_to_import():
    chosen.run()
