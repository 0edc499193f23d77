# The recipe of the adapter behind `--model small`: half an hour on one recent core.
model: small
four_bit: false
rank: 12
alpha: 32
learning_rate: 7.0e-4
warmup_share: 0.05
max_steps: 1000
batch_tokens: 768
accumulate: 1
written_snippets: 500
composed_reports: 0
weak_weight: 0.15
balance: 0.4
# A few sessions would choose a checkpoint by chance, so all are trained on and the last is kept.
validation_share: 0
credits:
  - >-
    AnnoMI (Wu et al., ICASSP 2022 and Future Internet 2023; expert annotators), folds 2 to 4.
    Its repository states no licence.
