"""Fine-tuning, evaluation and prediction: tagging, field extraction, question answering and classification."""
