"""Settings, the shipped profiles, and logging."""
