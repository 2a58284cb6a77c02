"""The app, put together. Every route stands behind the gate and the check of roles."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI
from starlette.concurrency import run_in_threadpool

from maintainer.web import api, monitoring, pages
from maintainer.web.access import authorize
from maintainer.web.failures import handle_failures
from maintainer.web.gate import Gate
from maintainer.web.site import Site
from maintainer.workflow import Workspace


def create_app(workspace: Workspace) -> FastAPI:
    """Return the review app and the API of one workspace."""
    site = Site(workspace)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        yield
        await run_in_threadpool(site.scans.stop)

    app = FastAPI(
        title="casebase-maintainer",
        version=version("casebase-maintainer"),
        openapi_url=None,  # FastAPI's pages load scripts from other sites; the API has the route
        redirect_slashes=False,
        dependencies=[Depends(authorize)],
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site
    app.add_middleware(Gate, site=site)
    handle_failures(app)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    for router in api.ROUTERS:
        app.include_router(router, dependencies=[api.BEARER], responses=api.FAILURES)
    app.include_router(monitoring.router, include_in_schema=False)
    return app
