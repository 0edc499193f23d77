"""Training sets, splits, QLoRA and specialists' training."""
