"""Boxes, rows, gutters and skew: the geometry that all stages share."""
