"""Nightporter checks every security-camera alarm against the video before it wakes anyone."""
