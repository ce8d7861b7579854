"""Tables: `areas` finds them in the evidence, and the other modules give each its columns, rows and cells."""
