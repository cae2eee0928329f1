"""Grades in, metrics and the gate's verdict out. No I/O happens here."""
