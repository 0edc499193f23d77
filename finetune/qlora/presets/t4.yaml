# Mistral-7B on one 15 GB card. These are the defaults; docs/training.md lists every setting.
model: mistralai/Mistral-7B-Instruct-v0.3
rank: 16
alpha: 32
learning_rate: 2.0e-4
epochs: 3
# A batch this size keeps every activation, so that no layer is computed twice.
batch_tokens: 1024
accumulate: 2
