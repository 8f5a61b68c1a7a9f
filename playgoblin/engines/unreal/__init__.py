"""Launching Unreal games."""
