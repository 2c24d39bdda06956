"""The row loop, which runs a traced formula over rectangles of pixels."""
