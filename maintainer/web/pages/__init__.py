"""The pages. A new one is a router listed here, and an entry in `rendering.NAVIGATION`."""

from maintainer.web.pages import (
    bases,
    deciding,
    plans,
    querying,
    record,
    rules,
    scanning,
    signing_in,
)

ROUTERS = [
    part.router for part in (signing_in, bases, scanning, plans, deciding, record, querying, rules)
]
