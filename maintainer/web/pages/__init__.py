"""The pages. A new one is a router listed here, and an entry in `rendering.NAVIGATION`."""

from maintainer.web.pages import (
    bases,
    deciding,
    plans,
    querying,
    record,
    rules,
    scans,
    signing_in,
)

ROUTERS = [
    part.router for part in (signing_in, bases, scans, plans, deciding, record, querying, rules)
]
