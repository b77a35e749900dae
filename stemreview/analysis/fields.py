"""The scores of structured answers beyond the field in view."""

from stemreview.data import ALL_FIELDS
from stemreview.review import Results, Review


def every_field(review: Review) -> Results | None:
    """The results on all fields, where nobody chose the one in view and some contestant has others."""
    results = review.results
    if review.workspace.field or results.field == ALL_FIELDS:
        return None
    has_others = any(len(items.fields) > 1 for items in review.dataset.sharing)
    return results.in_field(ALL_FIELDS) if has_others else None


def field_tallies(results: Results, contestant: int) -> dict[str, tuple[int, int]]:
    """The passing rows and all rows of each field, where several are in view."""
    fields = results.fields_of(contestant)
    counts = {}
    for field in fields if len(fields) > 1 else ():
        passed = len(results.outcomes(field).passing(contestant))
        counts[field] = passed, passed + len(results.outcomes(field).failing(contestant))
    return counts
