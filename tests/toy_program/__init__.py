"""A game that `goblin` plays as it does any program with a writer, with no engine and in milliseconds."""
