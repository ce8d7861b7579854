"""Orderings of a page's words, compared by a language model's perplexity."""
