"""Transport on Redis."""
