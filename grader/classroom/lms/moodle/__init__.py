"""Moodle: the names in its download, and its grading worksheet."""
