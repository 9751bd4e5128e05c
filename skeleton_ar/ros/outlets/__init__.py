"""What the graph tells other nodes. Some need a message package that not everybody has."""
