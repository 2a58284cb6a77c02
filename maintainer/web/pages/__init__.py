"""The pages."""

from maintainer.web.pages import signing_in

ROUTERS = [signing_in.router]
