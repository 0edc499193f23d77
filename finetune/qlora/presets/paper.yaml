# The paper's published settings, with every target weighted alike.
model: mistralai/Mistral-7B-Instruct-v0.3
rank: 64
alpha: 16
learning_rate: 2.0e-4
epochs: 5
batch_size: 4
accumulate: 1
optimizer: paged_adamw_32bit
answer_weight: 1
weak_weight: 1
balance: 0
