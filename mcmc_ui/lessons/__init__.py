"""Lessons: scenes with text and questions, for the Try this tabs and for lectures."""
