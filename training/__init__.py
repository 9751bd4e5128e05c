"""Scripts that produce the shipped model."""
