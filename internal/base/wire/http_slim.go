//go:build slim

package wire

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
)

// HTTP has stop, which lies beside this program, send r.
func HTTP(ctx context.Context, r Request) (Reply, error) {
	self, err := os.Executable()
	if err != nil {
		return Reply{}, err
	}
	if len(os.Args) > 1 && os.Args[1] == RelayFlag {
		return Reply{}, errors.New("stop was built with the tag slim, which is only for pretool and posttool")
	}
	return through(ctx, filepath.Join(filepath.Dir(files.Resolve(self)), "stop"), r)
}
