"""What a learner is asked, how it is marked, and what is remembered."""
