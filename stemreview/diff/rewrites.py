"""Align a stage's input with its output, where the stage does not work character by character."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

from rapidfuzz.distance import Levenshtein

from stemreview.diff.align import LONG_TEXT, Change, by_windows, fewest_edits, outer_changes, tokens
from stemreview.diff.display import compiled

_MOST_REWRITES = 8000
# The ending of `they're` is a word, since a stage may spell it out.
_WORD = r"(?<!\W)['’]\w\w?\b|[^\s\p{P}]+"


def rewrites(
    before: str, after: str, rewrite: Callable[[Sequence[str]], list[str]] | None
) -> tuple[list[Change], bool]:
    """The changes, and whether there were too many to follow.

    `rewrite` runs the stage on other texts. With it each word is followed, which is slower.
    """
    # A stage that keeps one part of a text, such as its last number, keeps the last such part.
    if (at := before.rfind(after)) >= 0:
        return outer_changes(before, after, at), False
    if rewrite:
        cuts = (0, 0), *_word_edges(before, after, rewrite), (len(before), len(after))
        return [
            change.moved(start, new_start)
            for (start, new_start), (end, new_end) in pairwise(cuts)
            if (old := before[start:end]) != (new := after[new_start:new_end])
            for change in _changes_in_piece(old, new)
        ], False
    if max(len(before), len(after)) > LONG_TEXT:
        return by_windows(before, after, _MOST_REWRITES)
    return fewest_edits(tokens(before), tokens(after)), False


def _word_edges(
    before: str, after: str, rewrite: Callable[[Sequence[str]], list[str]]
) -> Iterator[tuple[int, int]]:
    """The start and end, in both texts, of each word that the stage rewrites the same way in isolation."""
    word = compiled(_WORD)
    old, new = list(word.finditer(before)), list(word.finditer(after))
    old_words, new_words = ([match[0] for match in side] for side in (old, new))
    # A stage may be slow, so it is asked only about the words that are gone.
    kept = {text.lower(): [text] for text in new_words} | {text: [text] for text in new_words}
    becomes = {text: kept.get(text) or kept.get(text.lower(), []) for text in old_words}
    changed = [text for text, words in becomes.items() if not words]
    becomes.update(zip(changed, map(word.findall, rewrite(changed)), strict=True))
    rewritten_alone = list(map(becomes.__getitem__, old_words))
    edits = Levenshtein.editops(list(chain(*rewritten_alone)), new_words, score_hint=0)
    places = {at + step: to + step for at, to, size in edits.as_matching_blocks() for step in range(size)}
    at = 0
    for match, words in zip(old, rewritten_alone, strict=True):
        first, at = places.get(at), at + len(words)
        if words and first is not None and places.get(at - 1) == (last := first + len(words) - 1):
            yield match.start(), new[first].start()
            yield match.end(), new[last].end()


def _changes_in_piece(old: str, new: str) -> Iterator[Change]:
    """Words are rewritten as one, apart from the spaces and the punctuation around them."""
    if len(old) == len(new) and (old.lower() == new.lower() or (old + new).isalpha()):
        yield from (Change(at, at + 1, at, at + 1) for at in range(len(old)) if old[at] != new[at])
        return
    if not compiled(_WORD).search(old + new):
        yield from fewest_edits(old, new)
        return
    (start, end), (new_start, new_end) = _core(old), _core(new)
    yield from fewest_edits(old[:start], new[:new_start])
    yield Change(start, end, new_start, new_end)
    yield from (edit.moved(end, new_end) for edit in fewest_edits(old[end:], new[new_end:]))


def _core(text: str) -> tuple[int, int]:
    """The span from the first word to the last or, for a text like `%` with no word, of its symbols."""
    if words := list(compiled(_WORD).finditer(text)):
        return words[0].start(), words[-1].end()
    end = len(text.rstrip())
    return end - len(text.strip()), end
