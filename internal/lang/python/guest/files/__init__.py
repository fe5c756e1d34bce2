"""Keeps each run's changes to files private. Module tree explains how."""
