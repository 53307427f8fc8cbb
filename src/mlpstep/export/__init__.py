"""Taking a network elsewhere: scripts for other libraries, and the working for a handout."""
