"""Sampling, augmentation and training."""
