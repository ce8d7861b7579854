"""The HTTP service behind `ernie-layout serve`."""
