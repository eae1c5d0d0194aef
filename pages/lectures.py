from mcmc_ui.lessons.lectures_page import show_lectures

show_lectures()
