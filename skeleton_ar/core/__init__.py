"""Frames, skeletons, keyframes, events and errors. NumPy only."""
