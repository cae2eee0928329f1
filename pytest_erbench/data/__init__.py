"""Databases, their annotations, and the facts that hold in them."""
