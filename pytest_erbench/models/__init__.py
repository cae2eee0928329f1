"""Prompts in, replies out: providers, the request pool and the reply cache."""
