"""The ERNIE-Layout model."""
