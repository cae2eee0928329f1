"""Turn any SQLite database into a hallucination test suite for language models."""
