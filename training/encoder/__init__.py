"""Train the motion encoder: python -m training.encoder DATA [-o FILE]."""
