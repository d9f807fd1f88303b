"""`learn new --from`: a lesson made from another tool's assignment. Nothing here runs the assignment's code."""
