"""The live system's steps, run over files in one process, on media time."""
