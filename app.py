"""MCMC Lab. Start it with ``streamlit run app.py``."""

import sys

import streamlit as st
from streamlit import net_util

from mcmc_ui import MAIN_SCRIPT
from mcmc_ui.player.assets import routes
from mcmc_ui.warm_up import warming_up

# When it serves a network or meets an unknown origin, Streamlit asks a public service for this computer's
# address, and it has no option against that. MCMC Lab contacts no other host.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]

# After every array operation, a visitor's thread waits this long for one that is busy in plain Python. With
# the usual 5 ms, one large upload freezes the class. Windows cannot wait for less than 1 ms.
sys.setswitchinterval(1e-3 if sys.platform == "win32" else 1e-4)

# The main script lies elsewhere: beside pages/, a fresh server's first deep link would skip its navigation.
app = st.App(MAIN_SCRIPT, routes=routes(), lifespan=warming_up)
