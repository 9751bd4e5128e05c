"""Tells a robot what the people in front of it are doing, as they do it."""
