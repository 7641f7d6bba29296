"""The auditing policy: which cells disagree with the rest of their own treebank. Start at `audit.py`."""
