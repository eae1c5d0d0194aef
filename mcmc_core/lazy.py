"""Values that are worked out when first asked for, and then kept."""

import contextlib
import functools
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Python's own, without the lock that 3.11 shares among all instances of a class.

        With it, one visitor's slow integral would hold up every other visitor's.
        """

        def __init__(self, function: Any) -> None:
            super().__init__(function)
            self.lock = contextlib.nullcontext()
