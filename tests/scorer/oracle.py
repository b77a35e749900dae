"""The pass rule, written as plainly as it can be. The scorer's fast path is tested against this."""

from stemreview.scorer.extractors import strip_label


def readings(pipeline, row, text, side):
    """The text after the stages. A stage that removes a label gives a reading with it and one without."""
    texts = [text]
    for stage in pipeline.running:
        if stage.acts_on(side) and stage.label:
            texts += [strip_label(text, getattr(row, stage.label)) for text in texts]
        elif stage.find_answer and side == "prediction":
            texts = [text[stage.span(text, row)] for text in texts]
        elif stage.acts_on(side):
            texts = [stage.apply(text) for text in texts]
    return texts


def matches(rule, reference, prediction, question):
    return (
        rule.judge(reference, prediction, question).passed
        if rule.judge
        else rule.matches(reference, prediction)
    )


def passes(pipeline, row):
    if pipeline.match == "recorded" and row.recorded is not None:
        return row.recorded
    if row.prediction is None or row.unparsed:
        return False
    return any(
        matches(pipeline.rule, reference, prediction, row.question)
        for raw_reference in row.references
        for reference in readings(pipeline, row, raw_reference, "reference")
        for prediction in readings(pipeline, row, row.prediction, "prediction")
    )
