"""Lines into paragraphs, figures and page furniture, each with its role."""
