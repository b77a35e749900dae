"""The estimate of sample mode. Stratifying reads each row's opinion, so large data gets a thread."""

from functools import partial

from stemreview.analysis import SampleScore, sample_score
from stemreview.review import SAMPLE, Opinions, Review, Worklist
from stemreview.tui.background import Steps, advance, in_thread, is_small


class SampleEstimate:
    def __init__(self, review: Review, worklist: Worklist) -> None:
        self._review, self._worklist, self._results = review, worklist, review.results
        self._steps: Steps = iter(())
        self._started: tuple[int, int] | None = None
        self._stratified: dict[int, Opinions] = {}

    def now(self) -> SampleScore:
        """A blind review's estimate uses no opinion, since its strata would count the hidden ones."""
        review, worklist = self._review, self._worklist
        opinions = review.opinions if is_small(self._results) else self._stratified.get(worklist.contestant)
        usable = None if review.request.blind else opinions
        return sample_score(self._results, worklist.contestant, worklist.seed, usable)

    def step(self) -> bool:
        if advance(self._steps):
            return True
        review, worklist, results = self._review, self._worklist, self._results
        wanted = worklist.contestant, review.opinions.log.version
        if worklist.filter != SAMPLE or results.progress < 1 or is_small(results) or self._started == wanted:
            return False
        self._started, self._steps = wanted, self._stratify(worklist.contestant, review.opinions.snapshot())
        return True

    def _stratify(self, contestant: int, opinions: Opinions) -> Steps:
        """`sample_score` caches the strata, so later calls with these opinions are quick."""
        yield from in_thread(partial(sample_score, self._results, contestant, self._worklist.seed, opinions))
        self._stratified = {contestant: opinions}
