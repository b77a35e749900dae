"""The text inside what a model's API or a chat log wraps around it."""

from stemreview.readers.values import Json, dig

_WRAPPERS = ("body", "choices", "candidates", "message", "parts")
_TEXT_PARTS = ("text", "output_text")
_MODEL_ROLES = ("assistant", "model")


def reply(value: Json) -> Json:
    """The model's last turn, without its reasoning parts. A value of any other shape stays as it is."""
    if isinstance(value, dict):
        return _from_object(value)
    if not isinstance(value, list) or not value or not all(isinstance(part, dict) for part in value):
        return value
    if any("role" in part for part in value):
        return reply(dig([turn for turn in value if turn.get("role") in _MODEL_ROLES], -1))
    if texts := [part.get("text") for part in value if part.get("type") in _TEXT_PARTS]:
        return "".join(text for text in texts if isinstance(text, str))
    return [reply(part) for part in value]


def _from_object(value: dict[str, Json]) -> Json:
    for key in _WRAPPERS:
        inner = value.get(key)
        if key == "parts" and isinstance(dig(inner, -1, "text"), str):
            return reply([{**part, "type": "text"} for part in inner or () if _is_spoken(part)])
        if isinstance(first := dig(inner, 0) if isinstance(inner, list) else inner, dict):
            return reply(first.get("text", first.get("content", first)))
    if "generated_text" in value:
        return reply(value["generated_text"])
    is_message = "content" in value and ("role" in value or not isinstance(value["content"], str))
    return reply(value["content"]) if is_message else value


def _is_spoken(part: Json) -> bool:
    return isinstance(part, dict) and not part.get("thought")
