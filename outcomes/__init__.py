"""Emotion dynamics and outcome models across sessions."""
