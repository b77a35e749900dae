import pytest

from tests.export.browser import Chromium, Firefox
from tests.export.reviews import exported


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("firefox"))
    yield browser
    browser.close()


@pytest.fixture
def browser(request):
    """Chromium, unless the test is marked with `in_both_browsers`."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def show(browser):
    """Opens a review's report from its file. The page must then ask for nothing, and meet no error."""

    def show(review, only="all", limit=None, **screen):
        path = exported(review, "html", only=only, limit=limit, warn=lambda warning: None)
        browser.open(path.as_uri(), **screen)
        return browser

    yield show
    assert browser.faults() == []
