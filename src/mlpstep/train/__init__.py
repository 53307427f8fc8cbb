"""Training at speed: settings, runs, what can be seen in them, and experiments over many seeds."""
