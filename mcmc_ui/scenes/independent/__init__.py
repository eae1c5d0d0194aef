"""What the three pages on independent draws share: the proposal, the running estimate and the repeats."""
