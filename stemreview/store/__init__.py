"""The logs of verdicts and opinions: appending to them, reading them, and folding their entries."""

from stemreview.store.actions import Action, Decision
from stemreview.store.append import append_line
from stemreview.store.events import Event, Sheet, SheetRow, Subject, Verdict, Via, new_event
from stemreview.store.ledger import Ledger, Statement, combine_verdicts, unreplaced
from stemreview.store.log import Log
from stemreview.store.opinions import JudgeRecord, OpinionLog, model_name
from stemreview.store.stale import Signature, question_of, row_signatures, statement_signatures, what_changed
