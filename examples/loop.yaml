# The training of `make loop`: QLoRA on the small model, in a few minutes on a laptop.
model: small
rank: 12
learning_rate: 8.0e-4
warmup_share: 0.05
epochs: 2
batch_tokens: 384
accumulate: 1
written_snippets: 0
test_share: 0.35
