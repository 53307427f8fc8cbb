"""The few Textual widgets that everything is drawn with."""
