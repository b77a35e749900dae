"""Any table of results, whichever program wrote it, with its references in it or in another file."""

from stemreview.readers.generic.amendments import whole_pair
from stemreview.readers.generic.results import TABLES
