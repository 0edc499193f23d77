"""Metrics, intervals, baselines and result pages."""
