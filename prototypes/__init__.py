"""Sentence banks, their centroids, and abstention."""
