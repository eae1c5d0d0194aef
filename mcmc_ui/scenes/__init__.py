"""One package for each topic page: its settings, its calls to ``mcmc_core``, and its pictures."""
