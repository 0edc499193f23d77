"""QLoRA training of the writer."""
