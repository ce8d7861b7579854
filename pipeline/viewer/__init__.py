"""What the parser did with a document, as one HTML file or as PNG pictures."""
