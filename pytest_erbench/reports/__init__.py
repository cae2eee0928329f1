"""A run, rendered for people and for programs."""
