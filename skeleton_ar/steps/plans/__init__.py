"""The task that demonstrations share: its order, its geometry, and following it."""
