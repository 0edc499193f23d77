# The same QLoRA, on a model that a laptop can train. Not for clinical use.
model: small
rank: 12
alpha: 32
learning_rate: 7.0e-4
epochs: 2
batch_tokens: 768
accumulate: 1
written_snippets: 1000
save_steps: 200
