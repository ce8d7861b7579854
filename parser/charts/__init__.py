"""The values that a bar, line or pie chart prints, each with its category and its series. None is ever estimated."""
