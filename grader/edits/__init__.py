"""Small edits of Python source, which the diagnosis tries on a failing program."""
