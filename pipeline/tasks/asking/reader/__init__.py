"""The one-pass reader: what it is shown, which facts it knows, and what it finds."""
