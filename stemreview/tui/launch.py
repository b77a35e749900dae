"""What the app is started with. It imports little, since the first frame waits for it."""

from dataclasses import dataclass

from stemreview.project import Request


@dataclass(frozen=True, slots=True)
class Launch:
    request: Request
    filter: str = "fails"
    sample: bool = False
    seed: int = 0
    theme: str | None = None
