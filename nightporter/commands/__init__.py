"""One file for each command. The command line imports a file only when its command is run."""
