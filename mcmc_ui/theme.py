"""One palette for every page, after Okabe and Ito's colours for colour-blind readers."""

# role: (on a light page, on a dark page)
COLORS: dict[str, tuple[str, str]] = {
    "target": ("#0072b2", "#56b4e9"),
    "proposal": ("#c77c00", "#f0b030"),
    "accepted": ("#009e73", "#2cc79b"),  # also the draws, and estimates made from them
    "rejected": ("#d54a00", "#ff7f45"),
    "exact": ("#1b1f27", "#f2f4f8"),
    "wrong": ("#b5478a", "#ee93c8"),  # the result of a mistake switch
    "highlight": ("#7048d0", "#b69cff"),
    "positive": ("#c2410c", "#ff9a5c"),
    "negative": ("#0072b2", "#56b4e9"),
    "ink": ("#1b1f27", "#f2f4f8"),
    "muted": ("#666e7c", "#9ba4b4"),
    "faint": ("#e3e6ec", "#2b313d"),
    "paper": ("#ffffff", "#0e1117"),
    "black": ("#16181d", "#05060a"),  # pictures keep their tones in both themes
    "white": ("#f7f7f4", "#e4e6ea"),
    "series0": ("#0072b2", "#56b4e9"),
    "series1": ("#d98e00", "#f0b030"),
    "series2": ("#009e73", "#2cc79b"),
    "series3": ("#c060a0", "#ee93c8"),
    "series4": ("#d54a00", "#ff7f45"),
    "series5": ("#4aa8dd", "#b5e0fa"),
    "series6": ("#5b3fb0", "#a08cf5"),
    "series7": ("#8f8a00", "#f0e442"),
    "series8": ("#7a4a2b", "#c49a7c"),
    "series9": ("#59616e", "#aab2c0"),
}

# For chains, clusters and rival methods.
SERIES = tuple(f"series{index}" for index in range(10))
