"""Finds, loads and reads the user's code."""
