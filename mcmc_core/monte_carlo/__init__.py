"""Independent draws: plain Monte Carlo integration, rejection sampling and importance sampling."""
