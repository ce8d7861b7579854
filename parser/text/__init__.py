"""What characters and words say by themselves, wherever they stand."""
