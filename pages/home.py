from mcmc_ui.home import show_home

show_home()
