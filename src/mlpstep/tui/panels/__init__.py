"""What each part of a screen shows, as functions from a view and a size to lines."""
