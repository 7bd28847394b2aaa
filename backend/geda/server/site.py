"""The guarded application with the add-in's files in it, before any route that knows a workbook."""

import mimetypes
from importlib.metadata import distribution, version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Scope

from geda.errors import GedaError
from geda.install.resources import ADDIN
from geda.server.guard import Guard, error_response

_HEADERS = {
    "Cache-Control": "no-cache",
    # No inline script runs. office.js needs eval, and loads its parts from hosts that Microsoft changes.
    "Content-Security-Policy": "script-src 'self' 'unsafe-eval' https:; object-src 'none'; base-uri 'none'",
    "Referrer-Policy": "strict-origin",  # in Excel, the page's address holds the token
    "X-Content-Type-Options": "nosniff",
}

# Windows takes these from the registry, where other programs often leave them wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


class _AddinFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if not path.endswith(".png"):  # Excel drops ribbon icons that it may not cache
            response.headers.update(_HEADERS)
        if path.endswith("functions.json"):  # Excel on the web fetches it from its own origin
            response.headers["Access-Control-Allow-Origin"] = "*"
        return response


def create_site(token: str, allowed_hosts: str = "") -> FastAPI:
    app = FastAPI(title="GEDA", version=version("geda"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, allowed_hosts=allowed_hosts.replace(",", " ").split())
    app.mount("/addin", _AddinFiles(directory=ADDIN))

    @app.get("/health", summary="Check that GEDA is running")
    async def health() -> dict[str, str]:
        return {"status": "ok", "name": "GEDA", "version": app.version}

    @app.get("/", include_in_schema=False)
    async def browser_page() -> FileResponse:
        return FileResponse(ADDIN / "browser.html", headers=_HEADERS)

    @app.get("/plotly.js", include_in_schema=False)
    def plotly_script() -> FileResponse:
        script = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
        return FileResponse(Path(str(script)), headers={"Cache-Control": "max-age=86400"})

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        return error_response(error)

    @app.exception_handler(GedaError)
    async def mendable(_: Request, error: GedaError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        # FastAPI's own reply repeats the input, which may be a key.
        problem = error.errors()[0]
        field = ".".join(part for part in problem["loc"][1:] if isinstance(part, str)) or "body"
        return JSONResponse({"error": f"The request's {field} is wrong: {problem['msg']}."}, 422)

    return app
