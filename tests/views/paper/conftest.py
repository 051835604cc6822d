import pytest

from tests.web.conftest import browser, playwright, serve  # noqa: F401 - fixtures


@pytest.fixture
def page(browser):  # noqa: F811
    with browser.new_page() as page:
        yield page
