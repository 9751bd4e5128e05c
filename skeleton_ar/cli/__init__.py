"""The skeleton-ar command."""
