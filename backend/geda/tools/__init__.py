"""All that a model may do, served to the agent and to MCP alike."""
