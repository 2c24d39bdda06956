"""`identify`: which mode, with which options, made these pixels."""
