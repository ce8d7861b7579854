"""Opening files, and taking words and graphics from their pages."""
