"""Reading the pages in a real browser."""


def sees(page, text):
    """Wait for text that comes by itself, with the page's timers hurried along."""
    for _ in range(300):
        if text in page.inner_text("body"):
            return
        page.clock.fast_forward(2500)
        page.wait_for_timeout(30)
    raise AssertionError(f"{text!r} never showed:\n{page.inner_text('body')}")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def phone_url(server, event, name):
    return f"{server.url}p/{event.links(name)[name]}"
