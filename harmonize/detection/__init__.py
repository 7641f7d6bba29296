"""Find where treebanks of one language disagree."""
