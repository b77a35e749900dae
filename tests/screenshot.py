"""The README's screenshot, drawn from the running app. `make screenshot` writes it again."""

import asyncio
import contextlib
import shutil
import tempfile
from html import escape
from pathlib import Path

from rich.cells import cell_len

from tests.support import ROOT, SAMPLE
from tests.tui.driver import running

PICTURE = ROOT / "docs" / "screenshot.svg"
_COLUMNS, _ROWS = 112, 33
_WIDTH, _HEIGHT, _MARGIN = 9, 19, 12
_KEYS = ("a", "a", "m", "a", "r", "a", "m", "m", "l", "home", "b", "a", "h", "home", "x", "k")
_FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Noto Sans CJK TC','PingFang TC','Microsoft JhengHei',monospace"
# Rules are drawn as lines, since fonts leave gaps between them. Each is a path from its cell's corner.
_RULES = {
    "─": "m0 9.5h9", "│": "m4.5 0v19", "▏": "m1 0v19", "━": "m0 8.5h9m-9 1h9m-9 1h9",
    "╭": "m9 9.5q-4.5 0-4.5 4.5v5", "╮": "m0 9.5q4.5 0 4.5 4.5v5",
    "╰": "m9 9.5q-4.5 0-4.5-4.5v-5", "╯": "m0 9.5q4.5 0 4.5-4.5v-5",
}  # fmt: skip


async def picture():
    """Needs an empty current folder."""
    shutil.copytree(SAMPLE, "data")
    async with running(Path("data"), size=(_COLUMNS, _ROWS), reviewer="me", launch={"theme": "dark"}) as app:
        await app.press(*_KEYS)
        return _svg(app.strips, app.app.current_theme.background)


def _svg(strips, background):
    """Each character is placed in its own cell: Textual's export spaces Chinese by length, not by width."""
    width, height = _COLUMNS * _WIDTH + 2 * _MARGIN, _ROWS * _HEIGHT + 2 * _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="{_FONTS}" font-size="15" text-anchor="middle">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{background}"/>',
    ]
    for row, strip in enumerate(strips):
        x = _MARGIN
        for segment in strip.simplify():
            parts += _segment(segment, x, _MARGIN + row * _HEIGHT, background)
            x += segment.cell_length * _WIDTH
    return "\n".join([*parts, "</svg>\n"])


def _segment(segment, x, y, background):
    style, size = segment.style, segment.cell_length * _WIDTH
    ink = style.color.get_truecolor().hex if style.color else background
    if (paper := style.bgcolor.get_truecolor().hex) != background:
        yield f'<rect x="{x}" y="{y}" width="{size}" height="{_HEIGHT}" fill="{paper}"/>'
    path = f"M{x} {y + _HEIGHT - 1.5}h{size}" if style.underline else ""
    letters = []
    for character in segment.text:
        if character in _RULES:
            path += f"M{x} {y}{_RULES[character]}"
        elif character != " ":
            letters.append((f"{x + cell_len(character) * _WIDTH / 2:g}", character))
        x += cell_len(character) * _WIDTH
    if path:
        yield f'<path d="{path}" stroke="{ink}" fill="none"/>'
    if letters:
        weight = ' font-weight="bold"' if style.bold else ""
        placed = "".join(f'<tspan x="{middle}">{escape(letter)}</tspan>' for middle, letter in letters)
        yield f'<text y="{y + 14}" fill="{ink}"{weight}>{placed}</text>'


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        PICTURE.write_text(asyncio.run(picture()), encoding="utf-8")
