package sockets

import (
	"crypto/tls"
	"crypto/x509"
)

// Config holds a network's options. The zero value serves ws:// and trusts the system's certificate authorities.
type Config struct {
	// Certificate makes listeners serve wss://.
	Certificate *tls.Certificate
	// Roots replaces the system's certificate authorities when dialling wss://.
	Roots *x509.CertPool
	// MaxConnections is how many connections each listener holds. Zero means [transport.DefaultMaxConnections].
	MaxConnections int
	// MaxQUIC is how many of those may use QUIC. Zero means 64 for each core, and a negative number allows none.
	MaxQUIC int
}
