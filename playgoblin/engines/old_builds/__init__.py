"""Gets the files of an earlier build: from git, or from what a night has kept in the cache."""
