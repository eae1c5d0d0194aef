"""The ``mcmc-lab`` command."""

import sys

from streamlit.web import cli

from mcmc_ui import DASHBOARD


def main() -> None:
    """Start the dashboard from any folder. Arguments go to ``streamlit run``, and the last of a kind wins."""
    cli.main(["run", str(DASHBOARD / "app.py"), "--server.fileWatcherType=none", *sys.argv[1:]], "mcmc-lab")
