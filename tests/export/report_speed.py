"""Times the report of the given data: `python -m tests.export.report_speed PATH WORD [EXPORT OPTION...]`."""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.export.browser import Chromium, Firefox

_SEARCH = """(() => {{
    const start = performance.now();
    Object.assign(document.forms.filters.elements.q, {{value: {}}})
        .dispatchEvent(new Event("input", {{bubbles: true}}));
    return document.body.offsetHeight && performance.now() - start;
}})()"""


def main(data, word, *options):
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        subprocess.run([sys.executable, "-m", "stemreview", "export", data, *options, "-o", page], check=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"export: {used.ru_utime + used.ru_stime:.1f} s of CPU, {page.stat().st_size / 1e6:.1f} MB")
        for kind in (Chromium, Firefox):
            browser = kind(Path(tempfile.mkdtemp(dir=scratch)))
            try:
                # The first load also waits for the browser to finish starting.
                browser.open(page.as_uri())
                browser.open(page.as_uri())
                load = browser.run("performance.getEntriesByType('navigation')[0].loadEventStart")
                first, later = (browser.run(_SEARCH.format(json.dumps(query))) for query in (word, word[:-1]))
            finally:
                browser.close()
            print(f"{kind.__name__}: load {load:.0f} ms, first search {first:.0f} ms, next {later:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
