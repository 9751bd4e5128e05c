"""What every node is built on: its process, parameters, diagnostics and model."""
