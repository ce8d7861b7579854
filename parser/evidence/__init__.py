"""Scores for each span's role and for its relations to its neighbours: the page model's, and what the file adds."""
