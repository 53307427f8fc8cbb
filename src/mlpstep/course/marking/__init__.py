"""Marking a number worked by hand, and naming the slip behind a wrong one."""
