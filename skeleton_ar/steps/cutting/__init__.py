"""Finds the steps in a demonstration, with a model or without."""
