"""Forms for the typed functions, made from their signatures."""

from fastapi import APIRouter

router = APIRouter()
