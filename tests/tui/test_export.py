import pytest

from stemreview.store import Verdict
from tests.cli.sheets import edit, setting
from tests.support import SAMPLE
from tests.tui.driver import running

pytestmark = pytest.mark.medium


async def test_a_sheet_with_verdicts_that_are_not_imported_takes_another_key_to_replace(tmp_path):
    async with running(SAMPLE) as app:
        await app.press("e", "2", "enter")
        sheet = tmp_path / "labels.csv"
        blank = sheet.read_bytes()
        edit(sheet, setting(verdict={0: Verdict.UNSURE}))
        filled = sheet.read_bytes()
        await app.press("e", "2", "ctrl+u", *"labels.csv", "enter", "y")
        assert "not imported" in app.screen
        assert sheet.read_bytes() == filled
        await app.press("f")
        assert sheet.read_bytes() == blank
