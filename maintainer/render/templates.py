"""The Jinja2 environment for the templates in `maintainer.reports`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from maintainer.wording import clip, count, duration, moment, percent, signed


@cache
def environment() -> Environment:
    """Return the environment, which escapes every value and has the wording filters."""
    pages = Environment(
        loader=PackageLoader("maintainer.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {f.__name__: f for f in (clip, count, duration, moment, percent, signed)}
    return pages


def render(template: str, **values: object) -> bytes:
    """Fill a template in, as UTF-8."""
    return environment().get_template(template).render(values).encode()
