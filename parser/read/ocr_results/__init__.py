"""Other programs' OCR results."""
