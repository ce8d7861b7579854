"""Lengths that the table stage judges by, in ems: the usual font size of the page, or of the table in hand."""

TOUCH = 0.35  # rulings that come this close meet

# Phrases
NUMBER_GAP = 0.4  # parts two numbers, or two words where other lines show a gutter
WORD_GAP = 0.58  # parts any two words, if the spaces beside it are much narrower
SPACES_IN_A_GAP = 1.8  # how much narrower
SUFFIX_GAP = 1.2  # the most between a number and the sign after it
BULLET_GAP = 2.5  # the most between a bullet and its text

# Columns and rows
SAME_BORDER = 0.9  # vertical rulings closer than this have no column between them
INTERLEAVED = 0.8  # lines closer than this belong to cells centred on each other
LOOSEST_LEADING = 1.65  # the most between two lines of one cell
