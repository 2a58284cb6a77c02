"""The Jinja2 environment for the templates in `maintainer.reports`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def environment() -> Environment:
    """Return the environment, which escapes every value."""
    return Environment(
        loader=PackageLoader("maintainer.reports", "."), autoescape=True, undefined=StrictUndefined
    )


def render(template: str, **values: object) -> bytes:
    """Fill a template in, as UTF-8."""
    return environment().get_template(template).render(values).encode()
