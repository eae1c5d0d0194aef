"""Bayesian networks: exact inference, and four ways to sample."""
