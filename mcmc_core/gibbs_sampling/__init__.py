"""Gibbs sampling of continuous targets: one coordinate at a time, from its conditional."""
