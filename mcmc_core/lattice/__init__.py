"""The Ising Markov random field: denoising a two-tone picture, and the prior on its own."""
