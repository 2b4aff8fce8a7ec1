"""What `doctor` checks, a file for each part. No check changes anything, or sends a notification."""
