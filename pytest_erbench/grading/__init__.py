"""Questions and replies in, grades out. No I/O happens here."""
