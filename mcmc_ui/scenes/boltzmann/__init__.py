"""The fully connected Boltzmann machine: sampling it, cooling it and teaching it."""

import mcmc_core as mc
from mcmc_core.boltzmann.machine_gibbs import sweeps
from mcmc_ui.scenes.boltzmann import learning, recall, runs, sampling
from mcmc_ui.scenes.boltzmann.settings import BoltzmannSettings
from mcmc_ui.topic import Button, Topic, View

TOPIC = Topic(
    "boltzmann",
    BoltzmannSettings,
    [
        View(
            key="gibbs",
            title="Sample",
            run=runs.sample,
            scene=sampling.scene,
            numbers=runs.sampling_numbers,
            notes=sampling.notes,
            data=sampling.table,
            controls=("network", "n_units", "temperature", "n_sweeps", "clamps", "synchronous"),
            below=("weights",),
            on_pointer=sampling.clamp,
            remedy=lambda s, error: Button("Start afresh", {"weights": (), "clamps": ""}),
            diagnostics=sampling.diagnostics,
            source=[sweeps],
        ),
        View(
            key="recall",
            title="Cool to recall",
            run=runs.cool,
            scene=recall.scene,
            numbers=runs.recall_numbers,
            notes=recall.notes,
            data=recall.table,
            controls=("hot", "cold", "n_cooling", "cue"),
            more=("patterns",),
            on_pointer=recall.edit,
            remedy=lambda s, error: Button("Start afresh", {"patterns": "", "cue": ""}),
            source=[mc.BoltzmannMachine.storing, sweeps],
        ),
        View(
            key="learn",
            title="Learn",
            run=runs.learn,
            scene=learning.scene,
            numbers=runs.learning_numbers,
            notes=learning.notes,
            data=learning.table,
            controls=("data", "file", "threshold", "n_hidden", "statistics", "n_epochs"),
            more=("rate", "header", "decimal"),
            preview=learning.preview,
            source=[mc.train_boltzmann],
        ),
    ],
)
