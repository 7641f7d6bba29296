"""Attachment scores and their significance."""
