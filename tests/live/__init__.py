"""The live host over its real WebSocket, with a fake pane at the other end."""
