"""From words to lines, blocks and roles."""
