package wire

import (
	"bytes"
	"encoding/json"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Decode reads any JSON value with its numbers as written. What is not JSON gives nil.
func Decode(raw []byte) (value any) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	if dec.Decode(&value) != nil {
		return nil
	}
	return value
}

// Start gives the part of text that must be masked where at most limit bytes will be kept. It takes
// in enough beyond them to know a secret that straddles the cut.
func Start(text string, limit int) string {
	const longestSecret = 16 << 10
	return text[:min(len(text), limit+longestSecret)]
}

// Excerpt masks text and then cuts it, so that no part of a secret is left.
func Excerpt(text string, limit int) string {
	return words.Cut(secrets.Mask(Start(text, limit)), limit)
}
