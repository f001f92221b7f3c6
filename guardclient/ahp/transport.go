package ahp

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/belay-hooks/belay/internal/base/wire"
)

const maxFrame = 10 << 20

var errForeignSocket = errors.New("the socket belongs to another user, who could answer in the gateway's place")

func (c Client) exchange(ctx context.Context, body []byte) ([]byte, error) {
	if c.Socket != "" {
		return c.overSocket(ctx, body)
	}
	r := wire.Request{Method: wire.Post, URL: strings.TrimRight(c.URL, "/") + "/ahp", Body: body}
	r.Proxy, r.CAFile = c.Proxy, c.CAFile
	if c.Token != "" {
		r.Headers = map[string]string{"Authorization": "Bearer " + c.Token}
	}
	reply, err := wire.HTTP(ctx, r)
	if err == nil && reply.Status != wire.OK {
		err = &wire.StatusError{Status: reply.Status}
	}
	return reply.Body, err
}

func (c Client) overSocket(ctx context.Context, body []byte) (reply []byte, _ error) {
	if err := checkOwner(c.Socket); err != nil {
		return nil, err
	}
	conn, err := wire.Dial(ctx, "unix", c.Socket, 0)
	if err != nil {
		return nil, err
	}
	err = wire.Converse(ctx, conn, func() error {
		if _, err := conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)); err != nil {
			return err
		}
		var header [4]byte
		if _, err := io.ReadFull(conn, header[:]); err != nil {
			return err
		}
		size := binary.BigEndian.Uint32(header[:])
		if size > maxFrame {
			return wire.ErrTooLarge
		}
		reply = make([]byte, size)
		_, err := io.ReadFull(conn, reply)
		return err
	})
	return reply, err
}
