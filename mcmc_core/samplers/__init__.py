"""Samplers that improve on the random walk, one to a module, and a fair race between them."""
