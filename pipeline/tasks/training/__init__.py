"""Fine-tuning: from labelled documents to the checkpoint that does best on a validation split."""
