package openclaw

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
)

// Device is the key by which a gateway knows this client again once it is paired.
type Device struct{ key ed25519.PrivateKey }

type deviceFile struct {
	Version int    `json:"version"`
	Seed    []byte `json:"seed"`
}

// LoadDevice reads the key at path, and makes one if there is none.
func LoadDevice(path string) (Device, error) {
	const maxSize = 4096
	data, err := files.Read(path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		var key ed25519.PrivateKey
		if _, key, err = ed25519.GenerateKey(nil); err == nil {
			data = fields.Encode(deviceFile{1, key.Seed()})
			err = files.Write(path, data, 0o600)
		}
	}
	if err != nil {
		return Device{}, fmt.Errorf("cannot keep the device key: %w; name another file with --device-key", err)
	}
	var stored deviceFile
	if json.Unmarshal(files.TrimBOM(data), &stored) != nil || stored.Version != 1 || len(stored.Seed) != ed25519.SeedSize {
		return Device{}, fmt.Errorf("%s is not a device key of version 1: move it away, and pair the bridge again", path)
	}
	return Device{ed25519.NewKeyFromSeed(stored.Seed)}, nil
}

// ID is the name under which the gateway lists this device.
func (d Device) ID() string {
	sum := sha256.Sum256(d.public())
	return hex.EncodeToString(sum[:])
}

func (d Device) public() []byte { return d.key[ed25519.SeedSize:] }

type deviceProof struct {
	ID        string `json:"id"`
	PublicKey string `json:"publicKey"`
	Signature string `json:"signature"`
	SignedAt  int64  `json:"signedAt"`
	Nonce     string `json:"nonce"`
}

// prove signs a connect request and the gateway's challenge, in OpenClaw's v3 form.
func (d Device) prove(p connectParams, nonce string, at int64) deviceProof {
	const family = ""
	signed := strings.Join([]string{
		"v3", d.ID(), p.Client.ID, p.Client.Mode, p.Role, strings.Join(p.Scopes, ","),
		strconv.FormatInt(at, 10), p.Auth.Token, nonce, p.Client.Platform, family,
	}, "|")
	encode := base64.RawURLEncoding.EncodeToString
	return deviceProof{d.ID(), encode(d.public()), encode(ed25519.Sign(d.key, []byte(signed))), at, nonce}
}
