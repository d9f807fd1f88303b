"""Moodle: the names in its download, its grading worksheet, and its zip of feedback files."""
