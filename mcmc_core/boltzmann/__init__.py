"""Networks of binary units with an energy: Boltzmann machines, RBMs and deep belief networks."""
