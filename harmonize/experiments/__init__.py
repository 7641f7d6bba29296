"""Convert, train parsers, parse and score. Start reading at `runner`."""
