"""Seeded make-believe exam questions, and the ways in which a model copies one rightly or wrongly."""

import random
import re
from collections.abc import Sequence
from itertools import accumulate

_VOCABULARY = 20_000
_COMMON_ENGLISH = "the of a in is to which and for with that following most what not by an on are be best"
_SOUNDS = ("b c d f g h l m n p r s t v w st tr ch", "a e i o u ea ou", "_ _ _ n r s t l nd")
_WIDE = str.maketrans(",?:;()", "，？：；（）")
_LIST_NUMBER = re.compile(r" ([1-4])(?=[\u4e00-\u9fff])")


class Prose:
    """Words are drawn by Zipf's law. One question in five holds a number, as in real exams."""

    def __init__(self, rng: random.Random, words: Sequence[str], gap: str) -> None:
        self._rng, self._words, self._gap = rng, words, gap
        self._weights = list(accumulate(1 / rank for rank in range(3, len(words) + 3)))

    def phrase(self, fewest: int, most: int) -> str:
        count = self._rng.randint(fewest, most)
        return self._gap.join(self._rng.choices(self._words, cum_weights=self._weights, k=count))

    def question(self) -> str:
        """The text as an answer key has it."""
        raise NotImplementedError

    def printed(self, text: str) -> str:
        """The same text as the exam paper has it."""
        raise NotImplementedError

    def _clauses(self, quotes: str, units: Sequence[str]) -> list[str]:
        rng, gap = self._rng, self._gap
        clauses = [self.phrase(3, 8) for _ in range(rng.choice((1, 2, 2, 2, 3, 3, 4, 6)))]
        if rng.random() < 0.15:
            clauses[-1] += f"{gap}{quotes[0]}{self.phrase(1, 3)}{quotes[1]}"
        if rng.random() < 0.2:
            whole, small = rng.randint(2, 120), rng.randint(1, 9)
            number = rng.choice((*[f"{whole}"] * 6, f"{whole}.{small}", f"{small}-{whole}", f"{whole}%"))
            clauses[0] += f"{gap}{number}{gap}{rng.choice(units)}"
        return clauses

    def restyled(self, question: str) -> str:
        """A copy that passes. One in ten is equal raw; the rest differ in width, marks, spacing or case."""
        rng = self._rng
        roll = rng.random()
        if roll < 0.1:
            return question
        text = self.printed(question)
        place = rng.randrange(1, len(text))
        if roll < 0.35 and text != question:
            return text
        if roll < 0.7:
            place = text.find(" ", place) if self._gap else place
            return text[:place] + rng.choice(("\n", " ", " \n")) + text[place:]
        if roll < 0.8:
            return text[:-1] + rng.choice(("", ".", "。" if not self._gap else ":"))
        if roll < 0.9:
            return text.lower() + rng.choice((" ", "\n", "\n\n"))
        return re.sub(r"[,，.]", rng.choice(("", " ", "、" if not self._gap else ";")), text) + " "

    def spoiled(self, question: str, number: int, options: str) -> str | None:
        """A copy that fails, for any of the causes. None is no answer at all."""
        rng, text = self._rng, self.printed(question)
        place = rng.randrange(2, len(text) - 1)
        cause = rng.choices(range(8), (8, 25, 5, 5, 4, 8, 15, 30))[0]
        if cause == 7:
            return self.printed(self.question())
        return (
            None,
            f"{text}\n\n{options}",
            f"{text} {self.phrase(2, 9)}",
            f"{number}.{text}",
            f"{number}. {text}\n{options}",
            text[place:],
            text[:place] + self.phrase(1, 2) + text[place + 1 :],
        )[cause]


class Chinese(Prose):
    def __init__(self, rng: random.Random) -> None:
        # Big5's first level is the characters in everyday use.
        codes = (bytes((lead, trail)) for lead in range(0xA4, 0xC6) for trail in range(0xA1, 0xFF))
        characters = [code.decode("big5") for code in codes]
        words = ["".join(rng.choices(characters, k=rng.choice((1, 2, 2, 2, 3)))) for _ in range(_VOCABULARY)]
        super().__init__(rng, words, "")

    def question(self) -> str:
        rng = self._rng
        *first, last = self._clauses("「」", ("歲", "週", "天", "次", "公分", "mg"))
        text = "".join(clause + rng.choice(",,,,、。:") for clause in first) + last + "?"
        if rng.random() < 0.08:
            text += "".join(f" {number}{self.phrase(1, 5)}" for number in range(1, 5))
        return text

    def printed(self, text: str) -> str:
        return _LIST_NUMBER.sub(lambda found: "\u3000" + "①②③④"[int(found[1]) - 1], text).translate(_WIDE)


class English(Prose):
    def __init__(self, rng: random.Random) -> None:
        sounds = [line.split() for line in _SOUNDS]

        def word() -> str:
            letters = "".join(rng.choice(part) for _ in range(rng.randint(1, 3)) for part in sounds)
            return letters.replace("_", "") + rng.choice((*[""] * 60, "'s", "-like"))

        super().__init__(rng, [*_COMMON_ENGLISH.split(), *(word() for _ in range(_VOCABULARY))], " ")

    def question(self) -> str:
        *first, last = self._clauses('""', ("years", "weeks", "days", "times", "cm", "mg"))
        text = "".join(clause + self._rng.choice((", ", ", ", ", ", ". ", ": ")) for clause in first) + last
        return f"{text[0].upper()}{text[1:]}?"

    def printed(self, text: str) -> str:
        return text.replace(' "', " “").replace('"', "”").replace("'", "’")


LANGUAGES = {"Chinese": Chinese, "English": English}
