"""What a page prints beside its content: running heads, page and line numbers, watermarks."""
