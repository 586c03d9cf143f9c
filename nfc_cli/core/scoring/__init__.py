"""Parameters, per-sentence counts, breakdowns and significance."""
