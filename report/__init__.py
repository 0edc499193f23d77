"""Numbered evidence, the composed narrative, citation checks and pages."""
