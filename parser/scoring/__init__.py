"""Decisions with many cues: from named measurements to a score, by small fitted models."""
