"""A PDF's own objects, read with qpdf, for what pdfium does not tell: damage, layers and the names of glyphs."""
