"""A PDF's text layer and graphics, through pdfium."""
