"""Metropolis-Hastings: the sampler, its proposals, and the exact answers about its behaviour."""
