"""The examples' pictures, painted from formulas. A real program would load its own with `inkblit.load`."""
