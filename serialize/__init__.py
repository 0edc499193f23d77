"""Pooling, and each prompt beside its answer's schema and parser."""
