"""`inkblit sheet`: the command, the layout of its page, and its demo art."""
