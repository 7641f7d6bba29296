"""The parsers that an experiment can train: UDPipe, the built-in fast one, and the user's own."""
