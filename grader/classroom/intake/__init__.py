"""From a folder or a zip to each student's files."""
