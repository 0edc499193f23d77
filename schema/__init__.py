"""The types that every other folder shares."""

import os

# Every entry point imports this package before any library that would report usage.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    VLLM_NO_USAGE_STATS="1",
    RAY_USAGE_STATS_ENABLED="0",
    ORT_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
)
