"""Encoder classifiers and the embedder."""
