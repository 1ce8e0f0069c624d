"""What a query costs: the delay of a STREAM, and the files and segments that a SELECT reads."""
