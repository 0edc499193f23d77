"""Files, recordings and coded corpora to typed data, and de-identification."""
