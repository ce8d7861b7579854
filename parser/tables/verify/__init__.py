"""Whether a filled grid is a table, or something else that is set in rows and columns."""
