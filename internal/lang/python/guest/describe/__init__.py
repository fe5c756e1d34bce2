"""Puts steps, values and outcomes into words."""
