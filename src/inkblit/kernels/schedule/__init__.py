"""Cut a table of sprites into bands of rows, and share those among threads."""
