"""A term's gradebook: several results folders, joined by student. The folders are only read."""
