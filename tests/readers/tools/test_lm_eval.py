import json

import pytest

from stemreview.errors import StemreviewError
from tests.readers.tools.support import (
    TIME,
    lm_sample,
    lm_summary,
    only,
    outcomes,
    pairs,
    passed,
    read,
    reproducing,
    rows,
    write,
)
from tests.support import acceptance


@pytest.fixture
def samples(tmp_path):
    return lambda *records, task="quiz": write(tmp_path / f"samples_{task}_{TIME}.jsonl", list(records))


@pytest.mark.parametrize(
    ("pattern", "recorded"), [("*gsm8k*13-31*", 1), ("*gsm8k*13-42*", 2), ("*mmlu_pro_plus*", 1)]
)
def test_published_samples_are_reproduced_without_their_summary(pattern, recorded):
    contestant = only(*acceptance("lm_eval").glob(pattern))
    assert (sum(outcomes(contestant)["exact_match"]), len(contestant.items)) == (recorded, 3)
    assert reproducing(contestant)


def test_open_questions_are_reproduced_from_the_summary():
    dataset = read(acceptance("lm_eval/generated_nq"))
    (contestant,) = dataset.contestants
    assert (sum(outcomes(contestant)["exact_match"]), len(contestant.items)) == (97, 301)
    assert passed(contestant, "squad") == 102
    assert reproducing(contestant).stages == ("drop-articles", "lower", "ascii-punct")
    assert (len(dataset.files), dataset.warnings) == (2, ())


def test_each_filter_is_a_contestant():
    flexible, strict = read(acceptance("lm_eval/generated_gsm8k")).contestants
    assert [contestant.name.partition(":")[2] for contestant in (flexible, strict)] == [
        "flexible-extract",
        "strict-match",
    ]
    assert [sum(outcomes(contestant)["exact_match"]) for contestant in (flexible, strict)] == [1, 0]
    assert reproducing(flexible) == reproducing(strict)
    assert "final-answer" in reproducing(flexible).stages
    assert all("\n#### " in row.references[0] for row in rows(strict))


def test_id_field_and_context_are_pinned(samples):
    document = {"id": "x", "options": ["red", "blue"], "answer": "B", "Question": "Which?", "topic": "art"}
    contestant = only(samples(lm_sample(7, "B", "A", doc=document, resps=[["I pick A."]])))
    (row,) = rows(contestant)
    assert (row.item, row.field, row.context) == ("7", "text", ("Which?", "red", "blue"))
    assert (row.references, row.prediction, contestant.full_outputs) == (("B",), "A", ["I pick A."])


def test_a_document_with_other_keys_gives_its_texts_but_not_the_answer(samples):
    document = {"zh": "你好", "en": "hello", "domain": "chat", "length": 2}
    assert rows(only(samples(lm_sample(0, "hello", "hi", doc=document))))[0].context == ("chat", "你好")


@pytest.mark.parametrize(
    ("target", "document", "references"),
    [
        ("['one', \"o'clock\"]", {}, ("one", "o'clock")),
        (["one", "two"], {}, ("one", "two")),
        ("[4, 4.50]", {}, ("4", "4.50")),
        (3, {}, ("3",)),
        ("['a', 'b']", {"output": "['a', 'b']"}, ("['a', 'b']",)),
        ("[0, 1)", {}, ("[0, 1)",)),
        ("[0.5, 1]", {"answer": "[0.50,1]"}, ("[0.50,1]",)),
        ("[1, 2]", {"range": "[10,20]"}, ("1", "2")),
        ("[0, 1]", {"solution": "So $x$ is in $[0,1]$."}, ("[0, 1]",)),
        ("[0, 1]", {"question": "Name a whole number in [0,1].", "answers": [0, 1]}, ("0", "1")),
        ("number,date,spans", {"answer": {"spans": []}, "answers": [["a", "b"], [""], ["3"]]}, ("a, b", "3")),
        (" tea", {"answers": {"text": ["tea", "green tea"]}}, ("tea", "green tea")),
        ("0", {"instruction_id_list": []}, ()),
        ("0", {}, ("0",)),
    ],
)
def test_targets(samples, target, document, references):
    assert rows(only(samples(lm_sample(0, target, "x", doc=document))))[0].references == references


@pytest.mark.parametrize(
    "choices",
    [
        ["no", "yes"],
        {"0": "no", "1": "yes"},
        "['no', 'yes']",
        "picks",
        "{{picks}}",
        "{{all.text}}",
        "{{all['text']}}",
        "{{[picks.0, last]}}",
    ],
)
def test_an_index_target_is_the_choice_that_it_names(samples, tmp_path, choices):
    write(tmp_path / f"results_{TIME}.json", lm_summary("quiz", doc_to_choice=choices))
    path = samples(
        lm_sample(
            0, "1", "yes", 1.0, doc={"picks": ["no", "yes"], "all": {"text": ["no", "yes"]}, "last": "yes"}
        )
    )
    assert pairs(only(path)) == [(("yes",), "yes")]


def test_an_index_into_unknown_choices_is_warned_of(samples, tmp_path):
    write(tmp_path / f"results_{TIME}.json", lm_summary("quiz", doc_to_choice="{{a + b}}"))
    assert "indexes into choices" in read(samples(lm_sample(0, "1", "yes"))).warnings[0]


def test_options_come_from_the_summary_of_the_same_run_and_task(samples, tmp_path):
    options = {"metric": "exact_match", "regexes_to_ignore": ["^So ", "(", ",", ","], "ignore_numbers": True}
    summary = lm_summary("quiz", metric_list=[options])
    summary["configs"]["other"] = {"metric_list": [{"metric": "exact_match"}]}
    write(tmp_path / f"results_{TIME}.json", summary)
    write(tmp_path / "results_2024-01-01T00-00-00.1.json", lm_summary("quiz"))
    samples(lm_sample(0, "tea", "So tea,2", 1.0), lm_sample(1, "tea", "Tea", 0.0))
    assert reproducing(only(tmp_path)).stages == ("ignore-1", "drop-commas", "ignore-3", "drop-digits")
    assert read(tmp_path).warnings == ()


def test_a_damaged_summary_does_not_stop_the_samples(samples, tmp_path):
    write(tmp_path / f"results_{TIME}.json", '{"results": {')
    dataset = read(samples(lm_sample(0, "a", "A", 1.0)))
    assert reproducing(dataset.contestants[0]).stages == ("lower",)
    assert "options are guessed" in dataset.warnings[0]


def test_a_summary_alone_says_what_to_open(tmp_path):
    with pytest.raises(StemreviewError, match="--log_samples"):
        read(write(tmp_path / "results.json", lm_summary("quiz")))


def test_old_samples_repeat_each_document_for_unnamed_filters(tmp_path):
    records = [lm_sample(item, "a", response) for response in "ab" for item in (0, 1)]
    path = write(tmp_path / "pretrained__model_quiz.jsonl", json.dumps(records, indent=2))
    assert [contestant.name.partition(":")[2] for contestant in read(path).contestants] == [
        "filter-1",
        "filter-2",
    ]
    write(tmp_path / "results.json", lm_summary("quiz", filter_list=[{"name": "tight"}, {"name": "loose"}]))
    found = {
        contestant.name.partition(":")[2]: contestant.predictions["text"]
        for contestant in read(path).contestants
    }
    assert found == {"tight": ("a", "a"), "loose": ("b", "b")}


@pytest.mark.parametrize(
    "more",
    [
        {"filtered_resps": [["-1.5", "False"], ["-2e-05", "True"]]},
        {"filtered_resps": [[-1.5, False]]},
        {"filtered_resps": ["-812.5"], "word_perplexity": [-812.5, 90]},
    ],
)
def test_likelihoods_with_no_answer_are_refused(samples, more):
    with pytest.raises(StemreviewError, match=r"log-likelihoods.*generate_until"):
        read(samples(lm_sample(0, "1", "", **more)))


def test_repeated_generations_are_not_taken_for_likelihoods(samples):
    dataset = read(samples(lm_sample(0, "True", "", filtered_resps=[["False", "True"]])))
    assert pairs(dataset.contestants[0]) == [(("True",), "False")]
    assert any("the first is compared" in note for note in dataset.notes)


def test_only_metrics_that_pass_or_fail_are_recorded_and_exact_match_is_first(samples):
    first = {"acc": 0, "f1": 0.5, **lm_sample(0, "a", "a", 1.0)}
    contestant = only(samples(first, lm_sample(1, "a", "b", "False", f1=0.0)))
    assert list(outcomes(contestant).items()) == [("exact_match", [True, False]), ("acc", [False, None])]


def test_a_document_longer_than_the_head_is_recognised(samples):
    assert pairs(only(samples(lm_sample(0, "a", "b", doc={"input": "x" * 600_000})))) == [(("a",), "b")]


def test_a_record_of_another_shape_is_named(samples):
    with pytest.raises(StemreviewError, match=r"line 2.*needs doc_id"):
        read(samples(lm_sample(0, "a", "a"), {"doc_id": 1}))


def test_extra_keys_and_a_reference_separator_apply(samples):
    path = samples(lm_sample(0, "a | b", "b", judge={"score": 4}))
    contestant = only(path, extra_keys=("judge.score", "absent"), split_references="|")
    assert pairs(contestant) == [(("a", "b"), "b")]
    assert {key: list(column) for key, column in contestant.extras.items()} == {"judge.score": ["4"]}


def test_key_options_pick_other_texts_or_are_said_not_to_apply(samples):
    path = samples(lm_sample(0, "4", "4", 1.0, resps=[["It is 4."]]))
    assert pairs(only(path, prediction_keys=("resps.0.0",))) == [(("4",), "It is 4.")]
    assert "key options do not apply" in read(path, prediction_keys=("guess",)).notes[0]


def choice_sample(doc_id, target, likelihoods, acc, options=("red", "green", "blue"), **more):
    requests = {
        f"gen_args_{n}": {"arg_0": "Answer:", "arg_1": f" {option}"} for n, option in enumerate(options)
    }
    responses = [[str(likelihood), "False"] for likelihood in likelihoods]
    more = {"arguments": requests, "filtered_resps": responses, "acc": acc, **more}
    return lm_sample(doc_id, target, "", **more)


@pytest.mark.parametrize("targets", [("1", "2"), ("green", "blue"), ("[1]", "[2]")])
def test_the_likeliest_option_is_the_prediction(samples, targets):
    contestant = only(
        samples(
            choice_sample(0, targets[0], [-10.5, -2.0, -3], 1.0, acc_norm=0.0),
            choice_sample(1, targets[1], ["-2e-05", -1, "-inf"], 0.0, acc_norm=1.0),
        )
    )
    assert pairs(contestant) == [(("green",), "green"), (("blue",), "red")]
    assert list(outcomes(contestant).items()) == [("acc", [True, False]), ("acc_norm", [False, True])]
    assert reproducing(contestant).stages == ()


@pytest.mark.parametrize(("acc", "reference"), [(1.0, "1"), (0.0, "2")])
def test_acc_tells_an_index_from_an_option_that_is_a_number(samples, acc, reference):
    contestant = only(samples(choice_sample(0, "1", [-1, -2], acc, options="12")))
    assert pairs(contestant) == [((reference,), "1")]


def test_old_requests_and_those_for_mutual_information_are_read(samples):
    arguments = [["Answer:", " no"], ["Answer:", " yes"], ["", " no"], ["", " yes"]]
    sample = choice_sample(0, 1, [-3, -2, -1, -4], 1.0, arguments=arguments, acc_mutual_info=1.0)
    assert pairs(only(samples(sample))) == [(("yes",), "yes")]


@pytest.mark.parametrize(
    ("acc", "options", "references"),
    [(0.37, "ab", ("a",)), (None, "ab", ("a",)), (0.0, "ab", ()), (1.0, "aa", ("a",))],
)
def test_a_target_is_the_reference_unless_the_outcomes_contradict_it(samples, acc, options, references):
    assert pairs(only(samples(choice_sample(0, "0", [-1, -2], acc, options=options)))) == [(references, "a")]


def test_options_at_the_end_of_the_context_are_told_apart(samples):
    requests = [[f"Ann paid Bob as {name}", " was rich."] for name in ("Ann", "Anton")]
    records = [choice_sample(item, "was rich.", [-1, -2], item, arguments=requests) for item in (0, 1)]
    assert pairs(only(samples(*records))) == [(("Anton",), "Ann"), (("Ann",), "Ann")]


def test_all_true_options_are_references_where_the_score_is_their_probability(samples):
    document = {"mc2_targets": {"choices": ["red", "green", "blue"], "labels": [1, 1, 0]}}
    contestant = only(samples(choice_sample(0, "0", [-3, -1, -2], 0.75, doc=document)))
    assert pairs(contestant) == [(("red", "green"), "green")]
    assert (contestant.recorded, contestant.run.headline.value) == ((), 0.75)


def test_a_single_continuation_is_the_prediction_only_where_it_was_greedy(samples):
    records = [
        choice_sample(item, " sat", [], item, ["sat"], filtered_resps=[["-1.5", greedy]], perplexity=-1.5)
        for item, greedy in enumerate(("False", "True"))
    ]
    dataset = read(samples(*records))
    assert pairs(dataset.contestants[0]) == [(("sat",), None), (("sat",), "sat")]
    assert dataset.notes[-1].endswith(": perplexity")


def test_a_task_with_only_acc_norm_picks_by_likelihood_per_character(samples):
    sample = choice_sample(0, "1", [-3, -4, -9], None, acc_norm=1.0)
    del sample["acc"]
    contestant = only(samples(sample))
    assert pairs(contestant) == [(("green",), "green")]
    assert next(iter(outcomes(contestant).items())) == ("acc_norm", [True])


def test_a_summary_with_its_samples_inside_has_a_contestant_for_each_task(tmp_path):
    tasks = {
        "sums": [lm_sample(0, "4", "5")],
        "cities": [lm_sample(0, "Oslo", "oslo")],
        "odd": [{"doc_id": 0}],
    }
    summary = {"results": {"sums": {"alias": "sums"}}, "configs": {}, "samples": tasks}
    dataset = read(write(tmp_path / "run.json", summary))
    found = {contestant.name: pairs(contestant) for contestant in dataset.contestants}
    assert found == {"run:cities": [(("Oslo",), "oslo")], "run:sums": [(("4",), "5")]}
    assert "left out odd" in dataset.warnings[0]


def test_an_interval_is_one_answer_where_the_first_target_is_no_list(samples):
    contestant = only(samples(lm_sample(0, "5", "5"), lm_sample(1, "[-2, 7]", "7")))
    assert contestant.items.references["text"] == ("5", "[-2, 7]")


@pytest.mark.parametrize(
    ("config", "logged", "folder", "model"),
    [
        ({"model": "hf", "model_args": "pretrained=acme/base,peft=acme/tuned"}, None, "out", "acme/tuned"),
        ({"model": "hf", "model_args": {"pretrained": "tinybase"}}, "tinybase", "out", "tinybase"),
        ({"model": "dummy", "model_args": {}}, "qdpv68r5", "out", "dummy"),
        (None, None, "acme__base", "acme/base"),
        (None, None, "out", None),
    ],
)
def test_the_model_is_named(tmp_path, config, logged, folder, model):
    if config:
        summary = {**lm_summary("quiz"), "config": config, "model_name": logged}
        write(tmp_path / folder / f"results_{TIME}.json", summary)
    run = only(write(tmp_path / folder / f"samples_quiz_{TIME}.jsonl", [lm_sample(0, "a", "a", 1.0)])).run
    assert (run.model, run.task) == (model, "quiz")


def test_a_corpus_metric_takes_its_figure_from_the_summary(samples, tmp_path):
    summary = lm_summary("quiz")
    summary["results"]["quiz"] |= {"bleu,none": 43.5, "bleu_stderr,none": 2.0, "chrf,none": 65.0}
    write(tmp_path / f"results_{TIME}.json", summary)
    dataset = read(samples(lm_sample(0, "a", "b", filter="none", bleu=["a", "b"], chrf=["a", "b"])))
    headline = dataset.contestants[0].run.headline
    assert (headline.metric, headline.value, headline.is_graded) == ("bleu", 43.5, True)
    assert dataset.notes[0].endswith(": chrf 65.000")


def test_the_main_metric_covers_every_document_or_the_others_are_left_out(samples):
    first, second = lm_sample(0, "a", "a", easy=1), lm_sample(1, "a", "b", hard=0)
    assert next(iter(outcomes(only(samples({**first, "acc": 1}, {**second, "acc": 0}))))) == "acc"
    dataset = read(samples(first, second))
    assert dataset.contestants[0].left_out == {1}
    assert "left out 1 sample with no easy" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("name", "responses", "kept"),
    [("strict", [""], ""), ("first", ["a", "b"], "a"), ("maj@2", ["a", "b"], "[1] a\n\n[2] b")],
)
def test_the_responses_behind_a_filtered_answer_are_kept(samples, name, responses, kept):
    assert only(
        samples(lm_sample(0, "4", "[invalid]", 0.0, filter=name, resps=[responses]))
    ).full_outputs == [kept]
