"""Statistical tables from public sources: search, describe, fetch and tidy."""
