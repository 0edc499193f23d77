"""Replacing what could identify someone with placeholders such as [NAME_1]."""

from .replace import deidentify, hide_speakers

__all__ = ["deidentify", "hide_speakers"]
