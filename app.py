"""MCMC Lab. Start it with ``streamlit run app.py``."""

import streamlit as st
from streamlit import net_util

from mcmc_ui import MAIN_SCRIPT
from mcmc_ui.player.assets import routes
from mcmc_ui.warm_up import warming_up

# When it serves a network or meets an unknown origin, Streamlit asks a public service for this computer's
# address, and it has no option against that. MCMC Lab contacts no other host.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]

# The main script lies elsewhere: beside pages/, a fresh server's first deep link would skip its navigation.
app = st.App(MAIN_SCRIPT, routes=routes(), lifespan=warming_up)
