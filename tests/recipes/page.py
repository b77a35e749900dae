"""The code blocks of docs/recipes.md, and a way to run them as a user would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT

PAGE = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")


def block(heading, language="python"):
    """The one block of that language in the section whose heading starts with `heading`."""
    [section] = [text for text in re.split(r"^## ", PAGE, flags=re.MULTILINE) if text.startswith(heading)]
    [code] = re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)
    return code


def save(heading, name):
    """Write a recipe and the page's config to the current folder."""
    Path("stemreview.toml").write_text(block("# Recipes", "toml"), encoding="utf-8")
    Path(name).write_text(block(heading), encoding="utf-8")
    return str(Path(name).resolve())


def run(*command, status=0, **variables):
    """The output of a command, with this environment's programs first on the path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command, env={**os.environ, "PATH": path, **variables}, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout
