"""The scorer's outcomes joined with the verdicts: labels, tallies, filters and the queue."""

from stemreview.review.changes import CHANGE_FILTERS, FIXED, REGRESSED, Changes, change_selector
from stemreview.review.choose import VERDICT_NAMES, chosen_rows, chosen_rulings, correction, verdict_named
from stemreview.review.confusions import confusions_in, confusions_of
from stemreview.review.deferred import NotScoredError, ScoredRow, is_slow
from stemreview.review.filters import FILTERS, filter_name, known_counts, search_form
from stemreview.review.forecast import Forecast, describe_shifts, foresee
from stemreview.review.forgiving import forgiving_stage
from stemreview.review.groups import PASSES, RISKY_PASSES, Grouping, edit_counts, extra_text_counts, group_of
from stemreview.review.headline import ReportedScore
from stemreview.review.history import describe_action, describe_rows, is_on_other_data, log_entries
from stemreview.review.labels import DECIDING, MARKS, Label, Mark, caption, is_correct, label_of
from stemreview.review.listing import Heading
from stemreview.review.names import LABEL_JOINT
from stemreview.review.offer import Offer, better_preset
from stemreview.review.opinion import ImportedOpinion, ItemOpinion, Opinion
from stemreview.review.opinions import Opinions
from stemreview.review.outcomes import block_of
from stemreview.review.recorded import RecordedScore
from stemreview.review.results import Flips, Results
from stemreview.review.review import NOT_ONE_RANKING, Review
from stemreview.review.rowset import RowSet
from stemreview.review.rulings import Ruling
from stemreview.review.sampling import sample_order
from stemreview.review.tally import Confusion, Tally
from stemreview.review.transcripts import fitting_preset, has_transcripts
from stemreview.review.worklist import SAMPLE, Worklist
