"""The palettes. Views name a role, such as `fail` or `muted`, and never a colour."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from rich.style import Style
from textual.theme import BUILTIN_THEMES, Theme

_DARK = {
    "background": "#14171d", "raised": "#1c2029", "selected": "#2a3347", "line": "#3a4252",
    "text": "#d9dfeb", "muted": "#919bb0", "faint": "#76819a", "accent": "#82aaff",
    "pass": "#8fd19e", "fail": "#ff8794", "warn": "#ecc277", "algorithm": "#c7a4ff",
    "missing": "#fff0c8 on #7d5200", "extra": "#ffe0e4 on #86283a", "wash": "#272d3a",
    "found": "#e6eeff on #2f4a80",
    "missing-word": "#ffe3a3 on #54390a", "missing-letters": "#1d1400 on #f0bb54",
    "extra-word": "#ffd0d6 on #5f2130", "extra-letters": "#26040a on #ff8794",
}  # fmt: skip
_LIGHT = {
    "background": "#fcfcfa", "raised": "#eef0f3", "selected": "#dbe5f7", "line": "#c3c9d4",
    "text": "#222831", "muted": "#596273", "faint": "#737d8e", "accent": "#2159c4",
    "pass": "#1b7a3a", "fail": "#c22941", "warn": "#8f5f00", "algorithm": "#7440c9",
    "missing": "#4d2f00 on #ffdd87", "extra": "#70101f on #ffc9cf", "wash": "#e4e7ec",
    "found": "#12306b on #cfe0ff",
    "missing-word": "#4d2f00 on #ffe9b0", "missing-letters": "#ffffff on #96600a",
    "extra-word": "#70101f on #ffd9dd", "extra-letters": "#ffffff on #c22941",
}  # fmt: skip


def _roles(colours: Mapping[str, str]) -> dict[str, str]:
    text_roles = ("text", "muted", "faint", "line", "accent", "pass", "fail", "warn", "algorithm")
    return {
        **{role: colours[role] for role in text_roles},
        "bold": "bold",
        "key": f"bold {colours['accent']}",
        "badge": f"bold {colours['background']} on {colours['accent']}",
        "selected": f"on {colours['selected']}",
        "forgiven": f"{colours['muted']} on {colours['wash']}",
        "found": f"bold underline {colours['found']}",
        "missing": f"bold underline {colours['missing']}",
        "extra": f"bold underline {colours['extra']}",
        **{role: f"underline {colours[role]}" for role in ("missing-word", "extra-word")},
        **{role: f"bold underline {colours[role]}" for role in ("missing-letters", "extra-letters")},
    }


_ROLES: dict[str, Mapping[str, str]] = {
    "dark": _roles(_DARK),
    "light": _roles(_LIGHT),
    "plain": {
        **dict.fromkeys(("faint", "line", "forgiven"), "dim"),
        **dict.fromkeys(("bold", "key", "selected"), "bold"),
        **dict.fromkeys(("badge", "found", "extra"), "bold reverse"),
        "missing": "bold underline",
        **dict.fromkeys(("missing-word", "extra-word"), "underline"),
        **dict.fromkeys(("missing-letters", "extra-letters"), "bold reverse"),
    },
}


def _theme(name: str, colours: Mapping[str, str]) -> Theme:
    return Theme(
        name=name,
        dark=name == "dark",
        primary=colours["accent"],
        accent=colours["accent"],
        foreground=colours["text"],
        background=colours["background"],
        surface=colours["raised"],
        panel=colours["raised"],
        variables={
            "border": colours["accent"],
            "border-blurred": colours["line"],
            "scrollbar": colours["line"],
            **{f"scrollbar-background{state}": colours["background"] for state in ("", "-hover", "-active")},
        },
    )


_PLAIN = replace(BUILTIN_THEMES["ansi-dark"], name="plain")
THEMES = (_theme("dark", _DARK), _theme("light", _LIGHT), _PLAIN)


def terminal_theme() -> str:
    """The light theme if the terminal reports a light background, else the dark one."""
    return "light" if os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15") else "dark"


@lru_cache(maxsize=1024)
def style(theme: str, roles: str) -> Style:
    """The style of a piece. Later roles win, and the target of a role such as `@m` goes into its meta."""
    drawn = Style.parse(" ".join(_ROLES[theme].get(role, "") for role in roles.split()).strip() or "none")
    targets = [role[1:] for role in roles.split() if role.startswith("@")]
    return drawn + Style(meta={"press": targets[0]}) if targets else drawn
