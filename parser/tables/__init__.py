"""Tables: `find` proposes areas, `grid` gives them columns and rows, `cells` fills those, `verify` judges."""
