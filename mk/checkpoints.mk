.PHONY: bench-checkpoints measure-false-alarms

CHECKPOINT_BENCH = go test ./internal/state/checkpoint -timeout 60m -v -run '^$$' -bench

# The hooks beside git status and a shadow repository, at 10,000 and 100,000 files.
bench-checkpoints:
	$(CHECKPOINT_BENCH) Unchanged -benchtime 21x
	$(CHECKPOINT_BENCH) First -benchtime 3x
	$(CHECKPOINT_BENCH) Edits -benchtime 1000x

# Replays this repository's history, so it needs a full clone.
measure-false-alarms:
	$(CHECKPOINT_BENCH) FalseAlarms -benchtime 1x
