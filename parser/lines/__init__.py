"""Words into spans and lines, in one direction of writing."""
