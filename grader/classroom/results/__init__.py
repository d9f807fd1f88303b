"""The results folder: what is written there, and what is kept from run to run."""
