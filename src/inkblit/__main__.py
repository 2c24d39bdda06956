"""`python -m inkblit` is the `inkblit` command."""

from inkblit.cli import app

if __name__ == "__main__":
    app(prog_name="inkblit")
