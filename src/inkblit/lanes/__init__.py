"""The formula compiler: `expr` records integer arithmetic, and `emit` writes it as vector code."""
