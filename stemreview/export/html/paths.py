"""Paths as the report shows them. The page leaves its author's machine, so none of them is absolute."""

import os
import re
from pathlib import Path

from stemreview.review import Review


class PathShortener:
    """Rewrites the review's paths wherever a text holds them.

    A path becomes relative to the working folder, if that reveals no further folder's name. Any other path
    loses its parent folders.
    """

    def __init__(self, review: Review) -> None:
        request, workspace = review.request, review.workspace
        data = [path for path in request.paths if path.is_absolute()]
        others = [workspace.annotations, workspace.config_path, *review.inputs, *review.dataset.refused]
        others += filter(None, [workspace.reading.references])
        others += [Path(request.opinion.source)] if request.opinion else []
        # Files of one name in several folders keep the folders that tell them apart.
        common = Path(os.path.commonpath([path.parent for path in data]) if data else "")
        self._names = {str(Path.home()): "~"} if Path.home().name else {}
        self._known = [Path.cwd(), *(path.resolve() for path in request.paths if not path.is_absolute())]
        for path in data:
            self._add(path, common if common.name else path.parent)
        roots = set(data)
        for path in sorted(filter(Path.is_absolute, others), key=lambda path: len(path.parts)):
            if roots.isdisjoint((path, *path.parents)):
                roots.add(path)
                self._add(path, path.parent)
        longest_first = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![\w./-])(?:{longest_first})(?![\w-])")

    def _add(self, path: Path, base: Path) -> None:
        here = Path.cwd()
        is_near = any(
            (known.name and path.is_relative_to(known)) or known.is_relative_to(path.parent)
            for known in self._known
        )
        for spelling in (path.resolve(), path):
            self._names[str(spelling)] = os.path.relpath(path, here if is_near else base)

    def __call__(self, text: str | Path) -> str:
        return self._pattern.sub(lambda match: self._names[match[0]], str(text))
