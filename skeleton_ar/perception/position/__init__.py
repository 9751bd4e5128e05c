"""From a person's joints in the picture to their place in metres."""
