"""The rule language, its matcher and its edits."""
