"""Where a table may be, and how far it reaches."""
