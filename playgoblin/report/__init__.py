"""The morning's report: HTML, Markdown, JSON and a terminal summary."""
