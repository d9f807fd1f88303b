"""What grading needs on another machine, such as Gradescope's or a container: files and libraries."""
