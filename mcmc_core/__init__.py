"""The mathematics of MCMC Lab: samplers that record every decision, and the exact answers beside them.

The public names are listed in ``__init__.pyi``. Each is imported when first used, so that a program
pays only for the topics it touches.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
