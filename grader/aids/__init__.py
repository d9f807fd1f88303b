"""What a student can ask for beside a verdict: a trace, the output, a picture and a step's solution."""
