"""Plain, spatial-aware and disentangled self-attention (section 3.3 and Table 6)."""
