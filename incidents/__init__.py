"""Verdicts, incidents, their store, their evidence and the scan report."""
