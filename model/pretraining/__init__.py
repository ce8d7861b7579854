"""The four pre-training tasks (section 3.4). Each module makes one task's labels and scores its predictions."""
