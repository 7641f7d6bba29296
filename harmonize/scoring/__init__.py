"""A parser's scores and their significance."""
