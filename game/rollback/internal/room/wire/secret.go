package wire

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
)

// Secret is 128 random bits: the code of a room, or the token with which a peer rejoins. It prints as "[secret]".
type Secret [16]byte

// NewSecret returns a secret from crypto/rand.
func NewSecret() (s Secret) {
	_, _ = rand.Read(s[:]) // It never fails.
	return s
}

// Equal compares two secrets in constant time.
func (s Secret) Equal(other Secret) bool { return subtle.ConstantTimeCompare(s[:], other[:]) == 1 }

// Format keeps the secret out of logs and errors, whatever the verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[secret]") }
