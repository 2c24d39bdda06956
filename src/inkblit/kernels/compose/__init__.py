"""The compositor: layers in, one picture out, in a single pass."""
