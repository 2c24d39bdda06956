"""All that touches the private parts of Numba: compiled functions, their disk cache, and raw memory."""
