"""Gradescope: its export of submissions, and the autograder that it runs."""
