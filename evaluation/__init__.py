"""Measuring the production code on labelled footage."""
