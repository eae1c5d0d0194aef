"""The deep belief network: building it, passing a digit through it, and dreaming from it."""

import mcmc_core as mc
from mcmc_ui.scenes.dbn import dreams, layers, runs, trip
from mcmc_ui.scenes.dbn.settings import DBNSettings
from mcmc_ui.topic import Button, Topic, View

_TRAINING = ("n_lower", "n_top", "n_epochs", "rate")

TOPIC = Topic(
    "dbn",
    DBNSettings,
    [
        View(
            key="generate",
            title="Dream digits",
            run=runs.generate,
            scene=dreams.scene,
            numbers=runs.generation_numbers,
            notes=dreams.notes,
            data=dreams.table,
            controls=("digit", "n_steps", "n_layers"),
            more=_TRAINING,
            interim=layers.interim,
            diagnostics=dreams.diagnostics,
            source=[mc.DBN.generate],
        ),
        View(
            key="layers",
            title="Layer by layer",
            run=runs.stack,
            scene=layers.scene,
            numbers=runs.stack_numbers,
            notes=layers.notes,
            data=layers.table,
            controls=("n_layers", *_TRAINING),
            interim=layers.interim,
            source=[mc.train_dbn],
        ),
        View(
            key="trip",
            title="Up and back down",
            run=runs.travel,
            scene=trip.scene,
            numbers=runs.trip_numbers,
            notes=layers.notes,
            data=trip.table,
            controls=("example", "pen", Button("Blank page", {"drawing": "0" * 64}), "n_layers"),
            more=("drawing", *_TRAINING),
            on_pointer=trip.draw,
            interim=layers.interim,
            source=[mc.DBN.up, mc.DBN.round_trip],
        ),
    ],
)
