"""The settings of the deep belief network page."""

from dataclasses import dataclass

from mcmc_ui.settings import Settings, choice, slider, text

DIGITS = {
    "each": "Each digit in turn",
    **{str(n): f"Only {n}" for n in range(10)},
    "free": "Any: labels not clamped",
}


@dataclass(frozen=True)
class DBNSettings(Settings):
    n_layers: str = choice(
        "2", {"2": "Two", "3": "Three"}, "RBMs in the stack", "Each adds a hidden layer.", radio=True
    )
    n_lower: int = slider(
        64, 4, 128, "Units in each lower layer", "The hidden layers under the top one.", step=4
    )
    n_top: int = slider(
        64, 4, 128, "Units in the top layer", "It is linked to the layer below and to the labels.", step=4
    )
    n_epochs: int = slider(
        40, 1, 150, "Epochs for each RBM", "Passes through the 1,438 training digits.", log=True
    )
    rate: float = slider(0.5, 0.001, 3, "Learning rate", "How far each CD-1 update moves at first.", log=True)
    example: int = slider(
        2, 1, 100, "Held-out digit", "One that the network has never seen.", resets=("drawing",)
    )
    pen: str = choice(
        "1", {"1": "Ink", "0": "Paper"}, "Pen", "Draw on the digit to change it.", radio=True, display=True
    )
    drawing: str = text(
        "", "Your drawing", "What strokes set: 1 or 0 for each of the 64 pixels.", max_chars=64
    )
    digit: str = choice("each", DIGITS, "Digit to dream", "The label units are clamped to it.")
    n_steps: int = slider(100, 1, 500, "Gibbs steps", "Block Gibbs steps in the top RBM.", log=True)
