package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// RelayFlag makes stop run [Relay], when it is the only argument.
const RelayFlag = "--relay"

// errand is a request as one program hands it to another, on stdin, where no other can read its key.
type errand struct {
	Request
	Deadline time.Time // so that the relay ends even if its parent is killed
}

type result struct {
	Reply
	Error string
	Cause int // the error's position in causes, counted from 1
}

func causes() []error { return []error{ErrSilent, ErrTooLarge, ErrCutOff} }

// Relay makes one request for a program that was built without HTTP.
func Relay(in io.Reader, out io.Writer) {
	var e errand
	var r result
	err := json.NewDecoder(in).Decode(&e)
	if err == nil {
		ctx, cancel := context.WithDeadline(context.Background(), e.Deadline)
		defer cancel()
		r.Reply, err = HTTP(ctx, e.Request)
	}
	if err != nil {
		r.Error = err.Error()
	}
	for i, cause := range causes() {
		if errors.Is(err, cause) {
			r.Cause = i + 1
		}
	}
	_, _ = out.Write(fields.JSON(r))
}

// through has a program that runs [Relay] make the request.
func through(ctx context.Context, program string, request Request) (Reply, error) {
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(time.Minute)
	}
	cmd := exec.CommandContext(ctx, program, RelayFlag)
	cmd.Stdin = bytes.NewReader(fields.JSON(errand{request, deadline}))
	out, err := cmd.Output()
	var r result
	if err == nil {
		err = json.Unmarshal(out, &r)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return Reply{}, ErrSilent
	case err != nil:
		return Reply{}, fmt.Errorf("cannot reach it through %s, so run install-hooks again: %w", program, err)
	case r.Cause > 0 && r.Cause <= len(causes()):
		return Reply{}, causes()[r.Cause-1]
	case r.Error != "":
		return Reply{}, errors.New(r.Error)
	}
	return r.Reply, nil
}
