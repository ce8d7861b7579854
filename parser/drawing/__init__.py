"""Pictures of a parsed page: `marks` says what to draw, and `png` and `svg` draw it."""
