"""Takes the place of the parts of Python's library that block or reach outside a run."""
