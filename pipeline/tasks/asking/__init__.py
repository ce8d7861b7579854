"""Answering a question about a document: which windows to read, which answers they offer, and the choice."""
