# The recipe of the adapter behind `--model small`: under half an hour on two recent cores.
model: small
four_bit: false
rank: 12
alpha: 32
learning_rate: 8.0e-4
epochs: 4
batch_tokens: 768
accumulate: 1
written_snippets: 700
composed_reports: 0
validation_share: 0.08
save_steps: 200
credits:
  - >-
    AnnoMI (Wu et al., ICASSP 2022 and Future Internet 2023; expert annotators), folds 2 to 4.
    Its repository states no licence.
