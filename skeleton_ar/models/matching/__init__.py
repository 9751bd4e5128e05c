"""Actions that are kept as examples, and matched in time. Nothing here needs torch."""
