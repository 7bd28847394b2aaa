"""The agent: its loop, its instructions and the privacy gate."""
