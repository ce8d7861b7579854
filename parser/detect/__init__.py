"""Optional models that find tables and other regions in a page image."""
