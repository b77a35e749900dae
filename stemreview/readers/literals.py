"""Lists and objects that were saved in a cell as text, the way JSON, Python or NumPy writes them."""

import re

from stemreview.readers.values import STRING, Json, list_in_text, string_literal

_DEEPEST = 8
_TOKEN = re.compile(
    rf"""[\s,:]*+(?:
        (?P<string>{STRING.pattern})
        | (?P<call>(?:np\.|numpy\.)?(?:array|str_|u?int\d*|float\d*)\()
        | (?P<open>[\[({{])
        | (?P<close>[\])}}])
        | dtype=[\w<>|'"]++
        | (?P<null>None|null|nan|NaN)
        | (?P<bare>[-+]?(?:[0-9]++\.?+|\.[0-9])[0-9]*+(?:[eE][-+]?[0-9]++)?|[Tt]rue|[Ff]alse)(?=[\s,:\])}}])
    )""",
    re.VERBOSE,
)


def container_in_text(text: str) -> list[Json] | dict[str, Json] | None:
    """The list or object that is all of the text, or None. Numbers stay text, with their digits as written.

    `ast.literal_eval` will not do: it joins the strings of NumPy's `['a' 'b']`, and refuses `array(...)`.
    """
    text, at = text.rstrip(), 0
    if text.startswith("(") and "," not in text:
        return None
    stack: list[tuple[str, list[Json]]] = [("", [])]
    try:
        while at < len(text):
            token = _TOKEN.match(text, at)
            if token is None or len(stack) > _DEEPEST:
                return None
            at, kind = token.end(), token.lastgroup
            if kind in ("call", "open"):
                stack.append((token[kind], []))
            elif kind == "close":
                closed = _closed(*stack.pop())
                stack[-1][1].append(closed)
            elif kind == "string":
                stack[-1][1].append(string_literal(token[kind]))
            elif kind:
                stack[-1][1].append(token["bare"])
        [(_, [value])] = stack
    except (IndexError, SyntaxError, ValueError):
        return None
    return value if isinstance(value, list | dict) else None


def sequence_in_text(text: str) -> list[str] | None:
    """The members of a flat list, tuple, array or set of strings, or None if the text is anything else."""
    if text.startswith("{") and text.endswith("}"):
        return list_in_text(f"[{text[1:-1]}]") or None
    members = container_in_text(text)
    if not isinstance(members, list):
        return None
    members = [member for member in members if member is not None]
    return members if all(isinstance(member, str) for member in members) else None


def _closed(opening: str, members: list[Json]) -> Json:
    if opening == "{":
        return dict(zip(map(str, members[::2]), members[1::2], strict=True))
    return members if opening in ("[", "(") else members[0]
