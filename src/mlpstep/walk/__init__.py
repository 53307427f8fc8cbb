"""One update as a sequence of steps, each with its working. Knows nothing of terminals."""
