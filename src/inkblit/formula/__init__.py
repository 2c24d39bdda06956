"""A mode with its formats and options settled, traced into the expressions that a kernel computes."""
