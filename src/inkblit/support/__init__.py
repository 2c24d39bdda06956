"""Small parts that know nothing of pixels, and import nothing heavy."""
