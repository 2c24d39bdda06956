"""Digests of the engines' results, the inputs that they were computed from, and how to replay them."""
