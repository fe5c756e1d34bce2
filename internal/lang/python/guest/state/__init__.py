"""Reads, hashes and restores the state of a program."""
