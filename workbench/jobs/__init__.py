"""The worker processes and their clients: the only concurrency in the window."""
