"""The stages before the formula, which find a source's pixels: address, load, palette, key and filter."""
