"""The whole application: every router, behind the guard."""

from fastapi import FastAPI

from geda.server import public, tools, workbook_edits, workbook_socket, worksheet
from geda.server.backend import Backend
from geda.server.pane import chat, data, edits, files, forms, model, open_data, recipes, saved, settings
from geda.server.site import create_site


def create_app(backend: Backend, read_only: bool = False) -> FastAPI:
    """`read_only` leaves only the documented routes, which change nothing."""
    app = create_site(backend.token, backend.assistant.settings.allowed_hosts)
    app.state.backend = backend
    public.add_to(app, backend.assistant.settings.allowed_hosts)
    if read_only:
        backend.assistant.memory.keeps = False
        return app
    app.include_router(tools.router, prefix="/api/tools", include_in_schema=False)
    for module in (chat, data, edits, files, forms, model, open_data, recipes, saved, settings):
        app.include_router(module.router, prefix="/api/pane", include_in_schema=False)
    for router in (
        workbook_socket.router(backend.live),
        workbook_edits.router(backend.live),
        worksheet.router(backend.assistant, backend.live),
    ):
        app.include_router(router, include_in_schema=False)
    return app
