"""`pretrain`: from a folder of documents to a checkpoint."""
