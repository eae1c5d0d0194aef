"""What a view of these pages computes, and how “Repeat it 200 times” takes over its picture."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import mcmc_core as mc
from mcmc_ui.scenes.repeats import repeats_notes, repeats_scene, repeats_table
from mcmc_ui.topic import View

UNKNOWN = "cannot be computed"


@dataclass(frozen=True)
class Trial:
    """A run, with what stands beside it."""

    run: Any
    average: Any = None  # of f, over the run
    rival: Any = None  # on the same seed: without the mistake, or by another method
    repeats: Any = None  # of the correct method
    wrong_repeats: Any = None


def repeat_numbers(trial: Trial) -> dict[str, mc.Comparison]:
    if trial.wrong_repeats is None:
        return trial.repeats.comparisons()
    return trial.wrong_repeats.comparisons("", ", with the mistake") | trial.repeats.comparisons(
        "_correct", ", correct"
    )


def beside(label: str, average: Any, **more: Any) -> mc.Comparison:
    """An average of f beside its exact value."""
    exact = UNKNOWN if average.exact is None else average.exact
    return mc.Comparison(label, average.estimate, exact, **more)


def repeatable(view: View, name: str) -> View:
    """The view, showing its repeats whenever a run has them. ``name`` is what the runs estimate."""

    def either(once: Any, repeated: Any) -> Any:
        return lambda s, trial: (
            once(s, trial) if trial.repeats is None else repeated(trial.repeats, trial.wrong_repeats)
        )

    return dataclasses.replace(
        view,
        scene=either(view.scene, lambda repeats, wrong: repeats_scene(repeats, name, wrong)),
        notes=either(view.notes, repeats_notes),
        data=either(view.data, repeats_table),
    )


def table(**columns: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(columns)
