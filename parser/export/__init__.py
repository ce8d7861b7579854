"""Writing documents out."""
