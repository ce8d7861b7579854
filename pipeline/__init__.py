"""The command line, and the jobs that join parser and model."""
