"""Runs a program as stock Python does, to check the simulation against."""
