"""Seeded documents whose structure is known from their source, set by real typesetters."""
