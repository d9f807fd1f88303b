"""Canvas: the names in its download, and the file that its gradebook imports."""
