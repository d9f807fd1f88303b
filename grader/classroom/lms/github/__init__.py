"""GitHub Classroom: the names of its cloned repositories, and the time of each one's last commit."""
