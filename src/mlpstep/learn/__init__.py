"""The course: lessons, what each page shows and asks, and the glossary."""
