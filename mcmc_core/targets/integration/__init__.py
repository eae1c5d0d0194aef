"""Numerical integration of densities that may be narrow, distant, broken, singular or heavy-tailed."""
