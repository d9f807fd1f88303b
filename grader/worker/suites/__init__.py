"""Running an existing file of tests."""
