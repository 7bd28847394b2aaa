"""The ways into Excel: the add-in over its WebSocket, and xlwings' own engines on the desktop."""
