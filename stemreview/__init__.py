"""Settle whether each exact-match failure is the model's or the scoring algorithm's.

The names in `__all__` are public. Every module beneath this one is private.
"""

from typing import TYPE_CHECKING

from stemreview.errors import StemreviewError
from stemreview.version import __version__

__all__ = ["Evaluation", "StemreviewError", "__version__", "load"]

# The command line imports this package first, so the API is imported only once it is wanted.
if TYPE_CHECKING:
    from stemreview.api import Evaluation, load
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from stemreview import api

        return getattr(api, name)

    def __dir__():
        return sorted({*globals(), *__all__})
