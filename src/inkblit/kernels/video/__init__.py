"""Tile maps and sprites, drawn from inside the user's compiled code by the stages that `blit` uses."""
