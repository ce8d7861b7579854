"""Office files and HTML, which LibreOffice turns into tagged PDF, so that every word has a page and a box."""
