"""Learn conversion rules from two treebanks."""
