"""A drawn figure that performs gestures, so that no camera is needed to try them."""
