"""Headings and their levels, judged over the whole document."""
