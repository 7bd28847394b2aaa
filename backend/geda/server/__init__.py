"""The HTTP and WebSocket backend of the add-in."""
