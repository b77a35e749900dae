"""What the report opens with: the data's name and date, and who leads."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from stemreview.analysis import PairComparison, comparable_pairs, compare_pair
from stemreview.export.job import Job
from stemreview.figures import listed
from stemreview.review import Review, Tally

_GENERIC_NAMES = {"data", "dataset", "log", "out", "output", "prediction", "response", "result", "run"}


class Place(NamedTuple):
    """A contestant's adjudicated score, which is its raw one until there are verdicts.

    Equal scores share a rank, and a contestant with no score has no rank. `against_first` compares this
    contestant, as `first`, with the ranking's leader, as `second`.
    """

    number: int
    name: str
    rank: int | None
    tally: Tally
    against_first: PairComparison | None


@dataclass(frozen=True, slots=True)
class Ranking:
    """The contestants that can be compared, best first."""

    places: list[Place]

    @property
    def leaders(self) -> list[Place]:
        return [place for place in self.places if place.rank == 1]

    @property
    def runner_up(self) -> Place | None:
        return next((place for place in self.places if place.rank not in (1, None)), None)

    @property
    def challengers(self) -> list[Place]:
        """Those behind that would draw level if their open failures were all accepted."""
        best = _rate(self.places[0].tally)
        behind = (place for place in self.places if place.rank not in (1, None))
        return [place for place in behind if _rate(place.tally, place.tally.open) >= best]


def rankings(job: Job) -> list[Ranking]:
    """A contestant joins the first ranking in which `compare` would pair it with everyone."""
    results = job.review.results
    pairs = set(comparable_pairs(results))
    groups: list[list[int]] = []
    for number in results.numbers:
        for group in groups:
            if all((other, number) in pairs for other in group):
                group.append(number)
                break
        else:
            groups.append([number])
    return [_ranking(job, group) for group in groups]


def _ranking(job: Job, numbers: list[int]) -> Ranking:
    results = job.review.results
    tallies = {number: results.tally(number) for number in numbers}
    numbers.sort(key=lambda number: (not tallies[number].adjudicated_total, -_rate(tallies[number])))
    rates = [_rate(tallies[number]) for number in numbers]
    places: list[Place] = []
    for number, rate in zip(numbers, rates, strict=True):
        job.tick()
        rank = rates.index(rate) + 1 if tallies[number].adjudicated_total else None
        pair = compare_pair(results, number, numbers[0], adjudicated=True) if places and rank else None
        places.append(Place(number, results.shown_names[number], rank, tallies[number], pair))
    return Ranking(places)


def _rate(tally: Tally, more: int = 0) -> Fraction:
    return Fraction(tally.correct + more, tally.adjudicated_total or 1)


def data_name(review: Review) -> str:
    """The tasks that the files name, or else the paths that were opened, or else the contestants."""
    tasks = [contestant.run.task or "" for contestant in review.dataset.contestants]
    names = tasks if all(tasks) else list(map(_path_name, review.request.paths)) or review.results.shown_names
    return listed(dict.fromkeys(names), most=3, width=100)


def _path_name(path: Path) -> str:
    """A name such as `results` says little, so it gets its parent's too, unless that is the user's name."""
    path = path.resolve() if path.name in ("", "..") else path.absolute()
    name = path.name if path.is_dir() else path.stem
    parent = path.parent.resolve()
    is_generic = name.lower().removesuffix("s") in _GENERIC_NAMES
    return f"{parent.name}/{name}" if is_generic and parent.name and parent != Path.home() else name


def dates(review: Review) -> dict[str, date | None]:
    """When the report is made, and when the newest file of the data was changed."""
    changed = []
    for path in review.dataset.files:
        with suppress(OSError, OverflowError, ValueError):
            changed.append(date.fromtimestamp(path.stat().st_mtime))
    return {"report": date.today(), "data": max(changed, default=None)}
