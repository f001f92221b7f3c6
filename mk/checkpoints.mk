.PHONY: bench-checkpoints measure-false-alarms

CHECKPOINT_BENCH = go test ./internal/state/checkpoint -timeout 60m -v -run '^$$' -benchtime 1x -bench

# The hooks beside git status and a shadow repository, at 10,000 and 100,000 files, and over 1,000 edits.
bench-checkpoints:
	$(CHECKPOINT_BENCH) 'Cost|Edits'

# Replays this repository's history, so it needs a full clone.
measure-false-alarms:
	$(CHECKPOINT_BENCH) FalseAlarms
