"""From callers' positions, areas and angles to the table of `Sprite`s."""
