"""Lists and runs the tests of pytest and unittest."""
