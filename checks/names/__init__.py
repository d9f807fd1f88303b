"""What the names in a program stand for, worked out without running it.

`scopes` ties each name to its assignments, `meanings` follows those to functions and libraries, `reach` follows one
function to the next, and `search` looks through the code so reached. They keep stacks of their own, since a
submission can nest deeper than Python's stack allows.
"""
