"""The table finder's thresholds. Lengths are in ems: the usual font size of the page, or of the table in hand."""

# Rulings
SEAM = 0.03  # between two pieces of one shading
SAME_LINE = 0.2  # between the pieces of one ruling, sideways
DASH_GAP = 0.4  # between the pieces of one ruling, lengthways
SHORTEST_RULING = 0.7
MOST_FILLS = 5000  # more rectangles than this are a picture

# Frames
TOUCH = 0.35  # rulings that come this close meet
NARROWEST_TABLE = 5.0
SAME_EDGE = 1.2  # between the ends of two rules of one table
WHOLE_TO_PART = 5.0  # ratio of areas up to which a frame within another may be part of its table
WHOLE_PAGE = 0.85  # a plain frame around this share of the page is its border or its background
EMPTY_BAND = 0.7  # the most blank space between two parts of one table

# Phrases and lines
NUMBER_GAP = 0.4  # parts two numbers, or two words where other lines show a gutter
WORD_GAP = 0.58  # parts any two words, if the spaces beside it are much narrower
SPACES_IN_A_GAP = 1.8  # how much narrower
LONGEST_SIGN = 3  # characters
LEADER_GAP = 1.3  # between the dots of a leader

# Columns
SAME_BORDER = 0.9  # vertical rulings closer than this have no column between them
LONE_GAP = 1.2  # a gap that makes a gutter though one line alone has it
USUAL_GUTTER = 2.5  # more than this beside a column is room that its text did not need
CENTRED = 1.5  # between the middle of a heading and that of the columns it spans

# Rows
INTERLEAVED = 0.8  # lines closer than this belong to cells centred on each other
LOOSEST_LEADING = 1.65  # the most between two lines of one cell
MOST_ROW_LINES = 25
PADDING = 1.13  # ratio of the step between rows to that between the lines of a cell
MOST_HEADER_LINES = 24

# Areas
PROSE_LETTERS = 30
PROSE_WIDTH = 0.6  # share of a table's width that a line of prose fills
PARAGRAPH_WIDTH = 0.85  # two lines running that fill this share are no part of a table
ROW_GAP = 3.2  # the most between two lines of a table without rules
NEAR = 2.1  # between a table and a line that it may take in
PAST_RULE = 1.7  # between a table's outermost rule and the middle of a line that it may take in
HEADING_SIZE = 1.25  # larger type is a heading of the page
TITLE_SIZE = 1.15  # ratio of a title's type to that of the header below it
CAPTION_REACH = 6.0
LEAST_FILLED = 0.25  # share of the cells that have text
TAKEN = 0.3  # share of an area that may overlap a table already found
DETECTOR_SCORE = 0.5
GUTTER_REACH = 7.0  # the most between two pairs of cells along one gutter
MOST_LONE_LINES = 4  # lines of one phrase between two rows
OVERHANG = 6.0  # how far a line that is taken in may stick out at a side
WELL_FILLED = 0.7
LEAST_POINTS = 3
PLOT_HEIGHT = 8.0  # this much height without text is the field of a chart
