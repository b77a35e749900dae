"""Settle whether each exact-match failure is the model's or the scorer's.

The names in `__all__` are public. Every module beneath this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from stemreview.errors import StemreviewError
from stemreview.version import __version__

__all__ = ["Evaluation", "Score", "Scorer", "StemreviewError", "__version__", "load"]

# Each name is imported on first use, so that a program that only scores never loads the readers.
if TYPE_CHECKING:
    from stemreview.api import Evaluation, load
    from stemreview.scorer import Score, Scorer
else:
    _MODULES = {"Evaluation": "api", "load": "api", "Score": "scorer", "Scorer": "scorer"}

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
