"""The backend of =GEDA() and its sister functions. addin/functions/ sends their calls in batches."""

from geda.server.worksheet.routes import router

__all__ = ["router"]
