"""The ways to draw a box of one sprite: straight through its kernel, or in blocks of scratch memory.

A `Pipeline`'s `draw` is a `Routine(pipeline, target, sprite, left, top, right, bottom, fetched)`. It returns 1 if it
ran out of memory.
"""
