"""Many runs of one game: what to play, on which core, and with what memory of the runs before."""
