"""Demonstrations into steps, and steps into a plan."""
