"""Alpha, manual coverage, behaviour counts and alliance."""
