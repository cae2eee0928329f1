"""Settings, and the one path through the stages."""
