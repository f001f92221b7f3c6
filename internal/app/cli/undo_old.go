package cli

import (
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/snapshot"
)

// choose serves completion until that calls checkpointIDs.
func (undoCmd) choose(s *config.Settings, _ *snapshot.Store) ([]*checkpoint.Change, error) {
	changes, _, err := changesHere(s)
	return changes, err
}
