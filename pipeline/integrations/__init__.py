"""Loaders for retrieval frameworks, and exports of parsed folders."""
