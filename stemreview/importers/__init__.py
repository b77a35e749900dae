"""Other people's tables of verdicts and opinions, joined to the loaded rows."""

from stemreview.importers.opinion import load_opinion, opinion_columns
from stemreview.importers.unimported import unimported_places
from stemreview.importers.verdict_import import ImportPlan, ImportRequest, plan_import, save_import
