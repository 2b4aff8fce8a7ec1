"""Nightporter checks every security-camera alarm against the video before it wakes anyone."""

from domain.errors import NightporterError
from nightporter.api import scan

__all__ = ["NightporterError", "scan"]
