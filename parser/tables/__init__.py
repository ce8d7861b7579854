"""Finding tables and their cells."""
