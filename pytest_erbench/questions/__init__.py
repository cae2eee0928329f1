"""Facts in, questions out."""
