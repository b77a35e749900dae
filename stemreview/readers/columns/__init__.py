"""All guessing: which columns and files hold the ids, references, predictions and contexts."""

from stemreview.readers.columns import checks, file_roles, guess, layout
from stemreview.readers.columns.fields import (
    NULL,
    Answers,
    find_object,
    split_references,
    split_responses,
    whole_answers,
)
from stemreview.readers.columns.layout import Layout, UnclearColumnsError
from stemreview.readers.columns.other_predictions import Outputs, answer_is_response, plan_outputs
from stemreview.readers.columns.questions import QuestionKeys, choices_in, question_in, question_text
from stemreview.readers.columns.replies import reply
