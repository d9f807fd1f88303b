"""The debugger's own process."""
