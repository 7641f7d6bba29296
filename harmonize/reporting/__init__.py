"""Results as terminal text, exported tables and HTML pages."""
