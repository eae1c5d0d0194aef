"""The formula language: text -> syntax tree -> terms, which NumPy or a compiled interpreter evaluates."""
