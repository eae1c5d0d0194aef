"""Bundled data and the lecture's examples. Credits are in ``docs/data.md``."""
