"""Flags, incongruence, volatility, experience, the D-CUI and protocols."""
