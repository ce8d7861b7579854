"""Other models' weights under our names."""
