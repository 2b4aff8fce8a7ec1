"""Streams, clips, the change gate and picture health."""
