"""Read, write, name and fetch treebanks."""
