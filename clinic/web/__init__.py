"""The workspace in the browser: server-rendered pages, with no script."""
