"""The local page on which a person accepts and rejects rules and their edits."""
