"""Sockets between parts of the program, kept in memory."""
