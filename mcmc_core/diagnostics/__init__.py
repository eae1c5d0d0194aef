"""How far a run of Markov chains can be trusted."""
