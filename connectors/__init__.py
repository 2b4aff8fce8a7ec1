"""Ways for alarms to come in."""
