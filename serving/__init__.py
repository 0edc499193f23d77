"""LLM engines: vLLM, a URL, transformers."""
