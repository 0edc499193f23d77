"""Recordings to transcripts and frames."""
