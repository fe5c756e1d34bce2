"""Finds the accesses at which threads race, and makes scheduling points of them."""
