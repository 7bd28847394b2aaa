"""The documented routes, which outside programs rely on."""

from fastapi import APIRouter

from geda.answers import Answer
from geda.assistant import Context
from geda.server.backend import TheBackend
from geda.server.conversations import Question

router = APIRouter(prefix="/api")


@router.post("/ask", operation_id="ask", summary="Ask a question about the workbooks")
async def ask(question: Question, backend: TheBackend) -> Answer:
    """Edits in the answer are proposals: this route changes no workbook."""
    return await backend.conversations.ask(question, Context())
