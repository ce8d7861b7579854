"""Formulas as LaTeX, rebuilt from the places of a digital page's glyphs and bars."""
