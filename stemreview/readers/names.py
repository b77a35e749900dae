"""The usual names of columns. They are compared in lower case, without spaces or punctuation.

The id and context names feed the verdict keys, so neither they nor their order may change.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from stemreview.files import MEDIA_TYPES


def _names(words: str) -> tuple[str, ...]:
    return tuple(word.replace("_", "") for word in words.split())


def _compounds(firsts: str, lasts: str) -> tuple[str, ...]:
    return tuple(first + last for first in _names(firsts) for last in _names(lasts))


CONTEXT = ("reference_context", "question", "input", "query", "context")

ID = _names("""
    id qid_source qid question_id item_id sample_id example_id doc_id task_id instance_id problem_id query_id
    utt_id utterance_id custom_id uid uuid idx index item audio_filepath audio_path 編號 编号 題號 题号
    序號 序号
""")

INPUT = _names("""
    instruction prompt problem user_input inputs text sentence premise source src content
    題目 题目 問題 问题 題幹 题干 輸入 输入 問題文 質問 入力
""")
"""Shown where a table has no context. They are no part of any key, so they may change."""

MEDIA_FILE = re.compile(rf"\S+\.(?i:{MEDIA_TYPES})")

QUESTION = _names("""
    question question_text question_stem problem problem_statement stem 題目 题目 問題 问题 題幹 题干
    問題文 質問 query user_input input inputs input_text 輸入 输入 入力 prompt origin_prompt user_prompt
""")
QUESTION_OR_OTHER_TEXT = _names("messages goal ctx sentence text premise")
CHOICES = _names("choices options answer_choices answer_options endings 選項 选项 選択肢")
"""The names of questions and choices, best first. They are for the scorer, and no part of any key."""

REFERENCE_PROPER = _names("reference references reference_answer reference_answers")
_GOLD_WORDS = "ref reference gold golden ground_truth gt expected desired target ideal correct true standard"
_CHINESE_TEXTS = "答案 回答 回覆 回复 輸出 输出 結果 结果 標籤 标签 文本"
REFERENCE_CLEAR = (
    REFERENCE_PROPER
    + _names("ref refs gold golds golden ground_truth ground_truths gt truth expected target targets ideal")
    + _compounds(_GOLD_WORDS, "answer answers output response label text")
    + _compounds("參考 参考 標準 标准 正確 正确 真實 真实 期望 預期 预期", _CHINESE_TEXTS)
    + _names("y_true 正解")
)
REFERENCE = REFERENCE_CLEAR + _names("answer answers label labels 答案")
REFERENCE_BESIDE_PREDICTION = _names("solution actual actual_text actual_label tgt human_answer")
ALIASES = _names("aliases answer_aliases answer_list") + _compounds(
    "accepted acceptable possible valid alternative all", "answer answers"
)
REFERENCE_BESIDE_TRANSCRIPT = _names("text sentence transcript transcription")
TRANSCRIPT = _names("pred_text predicted_text hypothesis hyp")
TRUE_TRANSCRIPT = _compounds(f"{_GOLD_WORDS} human manual", "transcript transcription")
_RECOGNISED = frozenset(
    _names("transcript transcription transcribed asr stt ocr whisper recognized recognised decoded")
)

MODEL = _names("model model_name model_id contestant 模型 模型名稱 模型名称")
METHOD = _names("""
    llm engine checkpoint system system_name agent method approach strategy technique variant setting
    condition config configuration experiment pipeline retriever prompt_name prompt_type prompt_style
    prompt_version run run_name run_id 方法
""")
TASK = _names(
    "task task_name dataset dataset_name benchmark benchmark_name data_source 任務 任务 數據集 数据集"
)
OUTCOME = _names("correct is_correct passed is_pass match exact_match em acc accuracy wer cer")
TOTALS = frozenset(
    _names("total sum average avg mean overall accuracy 合計 合计 總計 总计 平均 準確率 准确率 正確率 正确率")
)

PREDICTION_PROPER = "prediction"
PREDICTION = _names("""
    prediction predictions predict predicted pred preds pred_text predicted_text prediction_text pred_answer
    predicted_answer pred_label predicted_label y_pred output outputs response responses hypothesis hyp
    completion generation generated generated_text generated_answer model_answer model_output model_response
    model_prediction llm_answer llm_output llm_response actual_output actual_answer candidate
    extracted_answer 預測 预测 模型預測 模型预测 實際輸出 实际输出 輸出 输出 回答
    予測 予測結果 出力 モデル出力
""") + _compounds("模型 預測 预测 生成", _CHINESE_TEXTS)
PREDICTION_BESIDE_REFERENCE = _names("answer actual result transcription 答案")

_PREDICTION_WORDS = frozenset(
    _names(
        "prediction pred output response hypothesis hyp completion answer 回答 回覆 回复 輸出 输出 預測 预测"
    )
)
_ABOUT_A_PREDICTION = frozenset(
    _names("""
    id ids idx index time ms seconds latency duration token tokens len length count num size cost score scores
    prob probs probability logprob logprobs logits confidence type format status code error path file url by
    start end raw full norm normalized normalised clean cleaned correct match is has ok valid reason metadata
    truth ground schema choices options short long origin total reasoning rationale explanation relevance
    relevancy similarity accuracy correctness quality rating em f1 wer cer bleu rouge words chars date
    timestamp language lang judge grader evaluator verifier critic
    """)
    + _names(_GOLD_WORDS)
)
_METADATA_ENDINGS = frozenset(_names("model name version temperature seed"))
_RESPONSE_WORDS = frozenset(
    _names("output outputs response responses completion completions generation generations generated reply")
    + _names("回答 回覆 回复 輸出 输出")
)
_OUTPUT_WORDS = _RESPONSE_WORDS | _PREDICTION_WORDS | {"predictions", "preds", "predict", "predicted"}
_MADE_BY_A_MODEL = frozenset(_names("extracted parsed filtered model llm 模型"))
_FORMS = _MADE_BY_A_MODEL | frozenset(
    _names("""
    raw full short long brief concise detailed verbose final original origin clean cleaned norm normalized
    normalised processed cot numeric text str string label class category choice option letter value
    """)
)
_WRITTEN_BY_A_MODEL = _OUTPUT_WORDS | frozenset(
    _names("transcript transcription asr ocr translation summary caption guess")
)
_PARTS_OF_AN_ITEM = frozenset(
    _names("""
    source src input human question context contexts passage passages paragraph document evidence retrieved
    support solution solutions explanation rationale hint title alias aliases choices options distractor
    """)
    + _names(_GOLD_WORDS)
)
_COMPARED = frozenset((*REFERENCE, *PREDICTION))
_REMARKS = _names("topic subject difficulty level note notes comment comments 科目 難度 难度 備註 备注")
_OF_AN_ITEM = frozenset(
    (*ID, *INPUT, *QUESTION, *QUESTION_OR_OTHER_TEXT, *CHOICES, *REFERENCE, *ALIASES, *OUTCOME, *_REMARKS)
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Za-z0-9])(?=[\u4e00-\u9fff])")


@lru_cache(4096)
def fold(name: str) -> str:
    return "".join(words(name))


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD_BREAK.split(unicodedata.normalize("NFKC", name[:200])) if word]


def among(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns that bear one of the names, in the names' order. An exact spelling comes first."""
    ranks = {fold(name): rank for rank, name in enumerate(names)}
    matching = [column for column in columns if fold(column) in ranks]
    return sorted(matching, key=lambda column: (ranks[fold(column)], column not in names))


def model_word(name: str) -> str | None:
    """The word for a prediction in a name that also names a model, such as `pred_a` or `small output`."""
    parts = words(name)
    if len(parts) < 2 or _ABOUT_A_PREDICTION.intersection(parts):
        return None
    if len(parts) == 2 and parts[1] in _METADATA_ENDINGS:
        return None
    return next((word for word in (parts[0], parts[-1]) if word in _PREDICTION_WORDS), None)


def output_words(name: str) -> frozenset[str]:
    return _OUTPUT_WORDS.intersection(words(name))


def is_response(name: str) -> bool:
    return not _RESPONSE_WORDS.isdisjoint(words(name))


def owner(name: str) -> frozenset[str] | None:
    """The words that say whose output a column holds, or None if it holds none.

    `pred` and `raw_output` have no such words, and `pred_a` and `a_response` the same one.
    """
    parts = frozenset(words(name))
    rest = parts - _OUTPUT_WORDS - _FORMS
    if fold(name) in PREDICTION:
        return frozenset()
    if not output_words(name) or rest & _ABOUT_A_PREDICTION or is_about_item(name):
        return None
    return None if words(name)[-1] in _METADATA_ENDINGS and len(parts) == 2 else rest


def is_written_by_model(name: str) -> bool:
    """Whether the name is like `alpha_transcript`, which is taken as a prediction if no other column is."""
    parts = words(name)
    is_other = _ABOUT_A_PREDICTION.intersection(parts) or is_about_item(name)
    return not is_other and not _WRITTEN_BY_A_MODEL.isdisjoint(parts)


def is_recognised(name: str) -> bool:
    """Whether the name is that of a recognizer's text, such as `asr` or `whisper_transcript`."""
    parts = words(name)
    return not _RECOGNISED.isdisjoint(parts) and _ABOUT_A_PREDICTION.isdisjoint(parts)


def is_about_item(name: str) -> bool:
    """Whether a column belongs to the question or the reference, by its name."""
    usual = fold(name) in _OF_AN_ITEM or len(fold(name)) < 2
    parts = words(name)
    # `short_answer` and `answer_text` are forms of the reference, but `gpt_answer` is not.
    is_form = output_words(name) == {"answer"} and _MADE_BY_A_MODEL.isdisjoint(parts)
    is_form = is_form and (parts[0] == "answer" or not _FORMS.isdisjoint(parts))
    return usual or is_form or not _PARTS_OF_AN_ITEM.isdisjoint(parts)


def is_compared(name: str) -> bool:
    """Whether this is a usual name for a reference or a prediction."""
    return fold(name) in _COMPARED or model_word(name) not in (None, "answer")


def is_usual(name: str) -> bool:
    return is_compared(name) or bool(among([name], ID + CONTEXT))
