"""An area's columns, header, spanning headings and rows."""
