package openclaw

import (
	"crypto/sha256"
	"net/http"
	"sync"
	"time"
)

const (
	// replayWindow covers the whole time for which one timestamp is accepted.
	replayWindow = 2 * maxSkew * time.Second
	maxReplays   = 8192
)

type digest = [sha256.Size]byte

// replays remembers the latest requests, so that a repeat has no second effect.
type replays struct {
	mu    sync.Mutex
	byKey map[digest]*remembered
	order []*remembered // oldest first
}

type remembered struct {
	key, body digest
	at        time.Time
	result    func() result
}

// once runs judge for the first request with this key. A repeat gets the same result, and
// another body under the same key is refused.
func (r *replays) once(key string, body []byte, judge func() result) result {
	request := &remembered{sha256.Sum256([]byte(key)), sha256.Sum256(body), time.Now(), sync.OnceValue(judge)}
	first := r.remember(request)
	if first.body != request.body {
		return rejection(http.StatusConflict, "input_invalid", "this idempotencyKey was used with another body")
	}
	return first.result()
}

func (r *replays) remember(request *remembered) *remembered {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.order) > 0 && (len(r.order) > maxReplays || request.at.Sub(r.order[0].at) > replayWindow) {
		delete(r.byKey, r.order[0].key)
		r.order[0], r.order = nil, r.order[1:]
	}
	if first, ok := r.byKey[request.key]; ok {
		return first
	}
	if r.byKey == nil {
		r.byKey = map[digest]*remembered{}
	}
	r.byKey[request.key], r.order = request, append(r.order, request)
	return request
}
