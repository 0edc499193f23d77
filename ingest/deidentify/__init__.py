"""Replacing what could identify someone with placeholders such as [NAME_1]."""

from .replace import anonymise_speakers, deidentify

__all__ = ["anonymise_speakers", "deidentify"]
