"""Markov chains on a finite set of states."""
