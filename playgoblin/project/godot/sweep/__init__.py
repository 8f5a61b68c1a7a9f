"""The sweep: the names in a project's files that lead nowhere."""
