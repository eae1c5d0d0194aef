"""Gaussian mixtures: three ways to sample the labels, and EM beside them."""
