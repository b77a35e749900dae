"""A table whose columns are chosen, as contestants: with its own references, or joined to a file of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from stemreview.data import GROUP_COLUMN, Contestant, Former, ReadOptions, Recipe, Recorded
from stemreview.readers import names
from stemreview.readers.columns import Layout, Outputs, answer_is_response, checks, guess, plan_outputs
from stemreview.readers.columns import layout as plan
from stemreview.readers.generic import by_model
from stemreview.readers.generic.amendments import amend
from stemreview.readers.generic.gather import Gathered, gather
from stemreview.readers.generic.join import join
from stemreview.readers.generic.late import Role, watched
from stemreview.readers.generic.reference_file import ReferenceFile
from stemreview.readers.reader import LoadState
from stemreview.readers.recorded_column import note_likely_column
from stemreview.readers.syntax import VALUE_COLUMN, RawTable

_PUBLISHED_RECIPE = Recipe(("nfkc", "lower", "punct", "space"))


def read_whole(
    table: RawTable, load: LoadState, keys: Sequence[str], layout: Layout
) -> dict[str, Contestant]:
    """A table that holds its own references."""
    options, reference = load.options, layout.reference
    load.columns.update(dict.fromkeys(table.leaves))
    is_published = plan.is_published(table)
    outputs = _plan_outputs(table, options, keys, layout, None if is_published else reference)
    texts = outputs.keys
    has_context = any(map(table.has, layout.contexts))
    taken = (layout.id, reference, *texts)
    inputs = guess.guess_inputs(table, (*taken, *layout.contexts), has_context=has_context)
    methods_asked = names.among(plan.named_keys(table, options), names.METHOD)
    models = [] if is_published else by_model.model_columns(table, [*taken, *methods_asked])
    others = [plan.PUBLISHED_OUTCOME] if is_published else [*models, *by_model.run_columns(table, taken)]
    layout = _with_outputs(layout, outputs, inputs, [*plan.extra_keys(table, options).values(), *others])
    plan.describe(table, layout, options)
    questions = plan.plan_questions(
        table, options, reference, [layout.id, *texts], [*inputs, *layout.contexts]
    )
    if not layout.fields and not options.reference_key:
        checks.warn_if_other_reference_matches(table, reference, texts)
    if not has_context and not table.has(layout.id):
        checks.note_duplicate_rows(table, reference, inputs)
    if not is_published:
        note_likely_column(table, options, [reference, *texts])
    layout = replace(layout, questions=questions)
    roles = [Role("reference", reference, bool(options.reference_key)), *_roles(texts, options)]
    whole = gather(watched(table, roles, fielded=bool(layout.fields)), layout, load)
    _check_named_choices([table], whole, load)
    if outputs.displaced:
        former = replace(whole.answers[0], predictions={layout.text_field: whole.extras[outputs.displaced]})
        whole = replace(whole, former=replace(whole, answers=[former]))
    whole = amend(whole, layout, table, table)
    parts = by_model.split_by_model(table.source, whole, models, inputs, ids_are_named=bool(options.id_key))
    found = _contestants(table, layout, outputs, parts, options, {})
    if is_published:
        return {key: _published(found[key], whole.extras[plan.PUBLISHED_OUTCOME]) for key in found}
    return found


def read_joined(
    table: RawTable, load: LoadState, keys: Sequence[str], file: ReferenceFile
) -> dict[str, Contestant]:
    """A table of outputs whose references are in another file."""
    options = load.options
    load.columns.update(dict.fromkeys([*file.table.leaves, *table.leaves]))
    outputs = _plan_outputs(table, options, keys, file.layout, None)
    texts = outputs.keys
    if not options.prediction_keys and texts not in (("prediction",), ("response",), (VALUE_COLUMN,)):
        table.source.note(f"prediction from {', '.join(map(repr, texts))}")
    for key in names.among(table.top, ["answer"]):
        if not outputs.responses and not file.table.has(key) and answer_is_response(table, key, texts):
            table.source.note(f"{key!r} is the response from which {texts[0]!r} was extracted")
            outputs.responses[texts[0]] = key
    has_context = any(map(file.table.has, file.layout.contexts))
    inputs = guess.guess_inputs(table, [*texts, guess.guess_id(table) or ""], has_context=has_context)
    extras = [*plan.extra_keys(table, options).values(), *by_model.run_columns(table, texts)]
    layout = _with_outputs(file.layout, outputs, inputs, extras)
    models = by_model.model_columns(table, [*texts, *plan.named_keys(table, options)])
    note_likely_column(table, options, texts)
    rows = watched(table, _roles(texts, options), fielded=bool(layout.fields))
    parts = join(rows, layout, file, models, load)
    _check_named_choices([file.table, table], next(iter(parts.values())), load)
    parts = {model: amend(part, layout, file.table, table) for model, part in parts.items()}
    found = _contestants(table, layout, outputs, parts, options, _kept(file.table, options, file.gathered))
    task = by_model.run_of(file.table, file.gathered.extras).task
    return {
        name: replace(one, run=replace(one.run, task=one.run.task or task)) for name, one in found.items()
    }


def _plan_outputs(
    table: RawTable, options: ReadOptions, keys: Sequence[str], layout: Layout, reference: str | None
) -> Outputs:
    texts = plan.plan_predictions(table, options, keys, fielded=bool(layout.fields))
    if layout.fields or plan.is_published(table):
        return Outputs(texts, {})
    taken = [layout.id, *layout.contexts, *plan.named_keys(table, options), *(set(keys) - set(texts))]
    return plan_outputs(table, texts, reference, taken, is_guessed=not options.prediction_keys)


def _with_outputs(layout: Layout, outputs: Outputs, inputs: Sequence[str], extras: Sequence[str]) -> Layout:
    responses = tuple(filter(None, (*outputs.responses.values(), outputs.displaced)))
    return replace(
        layout,
        predictions=outputs.keys,
        extras=(*extras, *inputs, *responses),
        inputs=tuple(inputs),
        responses=responses,
    )


def _roles(predictions: Sequence[str], options: ReadOptions) -> list[Role]:
    return [Role("prediction", key, bool(options.prediction_keys)) for key in predictions]


def _kept(table: RawTable, options: ReadOptions, gathered: Gathered) -> dict[str, list[str | None]]:
    """The columns to carry along that the table has, under the names that the user gave."""
    return {
        name: gathered.extras[key]
        for name, key in plan.extra_keys(table, options).items()
        if table.has(key) or any(text is not None for text in gathered.extras[key])
    }


def _contestants(
    table: RawTable,
    layout: Layout,
    outputs: Outputs,
    parts: Mapping[str, Gathered],
    options: ReadOptions,
    inherited: Mapping[str, Sequence[str | None]],
) -> dict[str, Contestant]:
    """One for each model and prediction column, under the part of its name that tells it from the others."""
    found = {}
    about_run = [key for key in by_model.run_columns(table, outputs.keys) if key in layout.extras]
    for model, part in parts.items():
        extras = {**inherited, **_kept(table, options, part)} | {
            key: part.extras[key] for key in layout.inputs
        }
        if any(inherited.get(GROUP_COLUMN, ())):
            # The reference file knows the group of an item that has no output, too.
            extras[GROUP_COLUMN] = inherited[GROUP_COLUMN]
        former = part.former
        run = by_model.run_of(table, {key: part.extras[key] for key in about_run})
        for number, (key, answers) in enumerate(zip(outputs.keys, part.answers, strict=True)):
            name = ":".join(filter(None, [model, key if len(outputs.keys) > 1 else ""]))
            found[name] = Contestant(
                "",
                table.source.path,
                part.items,
                answers.predictions,
                frozenset(answers.unparsed),
                full_outputs=part.extras[outputs.responses[key]] if key in outputs.responses else None,
                extras=extras,
                inputs=layout.inputs,
                questions=part.questions,
                run=run,
                former=Former(former.items, former.answers[number].predictions) if former else None,
            )
    return found


def _check_named_choices(tables: Sequence[RawTable], gathered: Gathered, load: LoadState) -> None:
    """`tables` ends with the results, after any reference file."""
    keys, source = list(filter(None, load.options.choices_keys)), tables[-1].source
    if not keys or gathered.questions.choices:
        return
    if missing := [key for key in keys if not any(plan.find_key(table, key) for table in tables)]:
        problem = f"there is no column {missing[0]!r}. The columns are: {plan.listed_columns(tables[-1])}"
        for table in tables[:-1]:
            problem += f"; in {table.source.title}: {plan.listed_columns(table)}"
        load.without_choices[source] = source.error(problem, "Pass one of them with --choices-key.")
    else:
        source.warn(
            f"no row has choices in {', '.join(map(repr, keys))}. Save each row's options as a list, or "
            "repeat --choices-key with a column for each option."
        )


def _published(contestant: Contestant, outcomes: Sequence[str | None]) -> Contestant:
    """The exam's results write a missing prediction as "", and have their own outcome for each item."""
    truths = {"true": True, "1": True, "false": False, "0": False}
    passes = [truths.get((outcome or "").lower()) for outcome in outcomes]
    predictions = {name: [text or None for text in texts] for name, texts in contestant.predictions.items()}
    recorded = Recorded("result file", plan.PUBLISHED_OUTCOME, passes, (_PUBLISHED_RECIPE,))
    return replace(contestant, predictions=predictions, recorded=(recorded,))
