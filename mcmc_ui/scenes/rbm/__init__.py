"""The restricted Boltzmann machine: training it, and using it."""

from typing import Any

import mcmc_core as mc
from mcmc_core.boltzmann.block_gibbs import draw_layer
from mcmc_core.boltzmann.layers import block_step
from mcmc_core.boltzmann.updates import climb, contrastive_updates
from mcmc_ui.scenes.rbm import experts, extras, runs, sampling, slow_motion, training, uses
from mcmc_ui.scenes.rbm.settings import PRESETS, RBMSettings
from mcmc_ui.topic import Button, Topic, View

_DATA = ("data", "file", "threshold")
_TUNING = ("decay", "batch_size", "n_chains", "momentum", "weight_decay", "header", "decimal")
_MODEL = ("source", "model_file", *_DATA, "n_hidden")
_TRAINING = ("method", "k", "rate", "n_epochs", *_TUNING)
_CLEAR = Button("Clear my marks", {"known": "", "experts": ""}, when=lambda s: bool(s.known or s.experts))
_LEARNING: dict[str, Any] = {
    "preview": extras.preview,
    "interim": training.interim,
    "source": [contrastive_updates, block_step, climb],
}
_USING: dict[str, Any] = {
    "preview": extras.preview,
    "extra": extras.save_button,
    "remedy": lambda s, error: _CLEAR if s.known or s.experts else None,
}

TOPIC = Topic(
    "rbm",
    RBMSettings,
    [
        View(
            key="train",
            title="Training",
            run=runs.train,
            scene=training.training_scene,
            numbers=runs.training_numbers,
            notes=training.training_notes,
            data=training.training_table,
            controls=(*_DATA, "n_hidden", "method", "k", "rate", "n_epochs"),
            more=(*_TUNING, *PRESETS),
            extra=extras.save_button,
            diagnostics=extras.training_diagnostics,
            **_LEARNING,
        ),
        View(
            key="step",
            title="One update",
            run=runs.train,
            scene=slow_motion.scene,
            numbers=runs.step_numbers,
            notes=slow_motion.notes,
            data=slow_motion.table,
            controls=(*_DATA, "n_hidden", "method", "k", "moment"),
            more=("rate", "n_epochs", *_TUNING),
            **_LEARNING,
        ),
        View(
            key="compare",
            title="Compare methods",
            run=runs.compare,
            scene=training.comparison_scene,
            numbers=runs.comparison_numbers,
            notes=training.comparison_notes,
            data=training.comparison_table,
            controls=(*_DATA, "n_hidden", "methods", "rate", *PRESETS),
            more=("k", "n_epochs", *_TUNING, "patient"),
            **_LEARNING,
        ),
        View(
            key="complete",
            title="Recommend and complete",
            run=uses.complete,
            scene=sampling.completion_scene,
            numbers=uses.completion_numbers,
            notes=sampling.completion_notes,
            data=sampling.table,
            controls=(*_MODEL, "example", "damage", "pen", "n_steps", _CLEAR),
            more=("known", *_TRAINING),
            diagnostics=extras.completion_diagnostics,
            on_pointer=sampling.mark,
            source=[mc.block_gibbs_sample, draw_layer],
            **_USING,
        ),
        View(
            key="dream",
            title="Dream",
            run=uses.dream,
            scene=sampling.dream_scene,
            numbers=uses.dream_numbers,
            notes=sampling.dream_notes,
            data=sampling.table,
            controls=(*_MODEL, "n_steps"),
            more=_TRAINING,
            diagnostics=extras.dream_diagnostics,
            source=[mc.block_gibbs_sample, draw_layer],
            **_USING,
        ),
        View(
            key="experts",
            title="Experts",
            run=uses.consult,
            scene=experts.scene,
            numbers=uses.expert_numbers,
            notes=experts.notes,
            data=experts.table,
            controls=(*_MODEL, "example", _CLEAR),
            more=("experts", *_TRAINING),
            on_pointer=experts.switch,
            source=[mc.product_of_experts],
            **_USING,
        ),
    ],
)
