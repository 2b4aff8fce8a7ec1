"""The stages, and the order in which they are asked."""
