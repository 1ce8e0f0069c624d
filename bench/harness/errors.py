"""The failure that ends a benchmark with a message."""


class BenchError(Exception):
    """Says what failed and where to look. Shown without a stack trace."""
