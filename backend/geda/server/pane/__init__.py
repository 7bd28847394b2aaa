"""The routes that only the pane calls. They are private, and stay out of the OpenAPI schema."""
