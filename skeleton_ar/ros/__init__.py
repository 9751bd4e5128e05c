"""The nodes, and the graph that they form."""
