"""What keeps a worker to its limits and away from the rest of the machine."""
