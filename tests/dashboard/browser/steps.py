"""Steps that many browser tests take."""


def until(page, selector):
    page.wait_for_selector(selector, state="attached", timeout=20_000)


def arrive(page, title):
    page.wait_for_function("title => document.title === title + ' · pu'", arg=title, timeout=20_000)


def follow(page, selector, title):
    page.locator(selector).first.click()
    arrive(page, title)


def held(page, *fields):
    """What the card shows for these fields, once it has caught up with the slider."""
    script = """fields => !document.querySelector('[aria-busy=true]') && fields.map(field => (
        document.querySelector(`[data-field="${field}"] > div > .claim .value`)?.textContent ?? ''))"""
    return tuple(page.wait_for_function(script, arg=list(fields)).json_value())
