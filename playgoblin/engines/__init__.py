"""Starting and watching each engine's process, and the link to its writer."""
