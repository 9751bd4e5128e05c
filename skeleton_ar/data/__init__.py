"""Preprocessing, and the cache of what it extracts."""
