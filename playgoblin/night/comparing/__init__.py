"""Plays the same tapes on two builds, and says what the new one does differently."""
