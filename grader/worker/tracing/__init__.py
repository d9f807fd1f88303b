"""Running a program line by line, for the diagnosis and the trace."""
