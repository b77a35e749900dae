import sys
from pathlib import Path

from tests.recipes.page import block, run, save


def test_a_right_answer_passes_and_a_wrong_one_says_why():
    save("pytest", "test_capitals.py")
    Path("my_app.py").write_text(
        "def ask(question):\n    return 'Answer: paris.' if 'France' in question else 'It is Kyiv.'\n"
    )
    output = run(sys.executable, "-m", "pytest", "--color=no", status=1, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert "1 failed, 1 passed" in output
    assert block("pytest", "text") in output
