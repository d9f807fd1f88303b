"""The side that runs student code. It observes, and is never told what the judge wants."""
