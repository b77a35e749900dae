"""Work that the app does between keys, as generators that pause after each short step."""

from collections.abc import Iterator

from stemreview.review import Results


def scoring_steps(results: Results, *, explain: bool = False) -> Iterator[None]:
    for contestant, block in results.unscored_blocks(explain=explain):
        results.score_block(contestant, block, explain=explain)
        yield
