"""The processes: each is a thin loop around the packages below."""
