"""MCMC Lab. Start it with ``streamlit run app.py``."""

import streamlit as st

from mcmc_ui import MAIN_SCRIPT
from mcmc_ui.player.assets import routes
from mcmc_ui.warm_up import warming_up

# The main script lies elsewhere: beside pages/, a fresh server's first deep link would skip its navigation.
app = st.App(MAIN_SCRIPT, routes=routes(), lifespan=warming_up)
