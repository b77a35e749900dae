"""The loaded dataset, its rows, and the keys that verdicts are attached to."""

from stemreview.data.breakdown import Breakdown, Value, in_order, natural_order, value_name
from stemreview.data.dataset import (
    ALL_FIELDS,
    DEFAULT_FIELD,
    Contestant,
    Dataset,
    Former,
    Position,
    Questions,
)
from stemreview.data.items import Items
from stemreview.data.keys import (
    compact_json,
    context_digest,
    derived_id,
    digest,
    id_from_digest,
    output_key,
    reference_key,
    response_digest,
)
from stemreview.data.options import GROUP_COLUMN, Progress, ReadOptions
from stemreview.data.repeats import first_samples, samples_of
from stemreview.data.run import Headline, Recipe, Recorded, Run
from stemreview.data.versions import contestant_names, row_versions, same_field
