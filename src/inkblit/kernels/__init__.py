"""The compiled loops, their threads and their disk cache. Nothing here knows any one engine."""
