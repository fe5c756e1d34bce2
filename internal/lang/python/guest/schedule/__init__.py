"""Decides what runs next: actors, timers, draws, and the run that holds them."""
