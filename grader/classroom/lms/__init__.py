"""What is particular to each learning management system: the names in its download, and what it imports."""
