"""Densities to sample from: typed formulas, Python callables, a catalogue, and their exact answers."""
