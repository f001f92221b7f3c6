//go:build !unix

package ahp

import "errors"

func checkOwner(string) error {
	return errors.New("the gateway has no socket on this system: set its URL")
}
