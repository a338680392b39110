//go:build !js

package sockets

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"net"
	"os"
	"sync"

	"github.com/quic-go/quic-go"

	"github.com/diorama/diorama/internal/transport"
)

const (
	alpn = "diorama"
	// fingerprintHeader is the header of the WebSocket handshake's response that offers QUIC.
	fingerprintHeader = "Diorama-Quic-Certificate"
)

var errFingerprint = errors.New("the QUIC certificate is not the one that the listener announced")

// quicSocket is a QUIC connection with one stream, which the dialler opens.
type quicSocket struct {
	conn   *quic.Conn
	stream *quic.Stream
	udp    *net.UDPConn // a dialler's own socket; nil on a listener's connection
	buffer [readBufferSize]byte
}

func (w *quicSocket) read() ([]byte, error) {
	n, err := w.stream.Read(w.buffer[:])
	return w.buffer[:n], err
}

func (w *quicSocket) write(stream []byte) error {
	_, err := w.stream.Write(stream)
	return err
}

func (w *quicSocket) readDatagram() ([]byte, error) {
	return w.conn.ReceiveDatagram(context.Background())
}

// writeDatagram blocks while 32 datagrams wait in the library.
func (w *quicSocket) writeDatagram(datagram []byte) error { return w.conn.SendDatagram(datagram) }

func (w *quicSocket) close() {
	_ = w.conn.CloseWithError(0, "")
	if w.udp != nil {
		_ = w.udp.Close()
	}
}

// quicConfig allows the other end a number of streams, where -1 means none.
func (n *Network) quicConfig(incomingStreams int64) *quic.Config {
	silenceBufferWarning()
	return &quic.Config{
		EnableDatagrams:       true,
		MaxIncomingStreams:    incomingStreams,
		MaxIncomingUniStreams: -1,
		HandshakeIdleTimeout:  n.times.handshake / 2, // the library allows a whole handshake twice this
		// The connection's own keep-alives time out first, so that the error is the same on every protocol.
		MaxIdleTimeout:             2 * transport.IdleTimeout,
		MaxStreamReceiveWindow:     transport.MaxQueued,
		MaxConnectionReceiveWindow: transport.MaxQueued,
		// The smallest size that QUIC allows holds the largest datagram, and passes through VPNs.
		InitialPacketSize:       1200,
		DisablePathMTUDiscovery: true,
	}
}

// silenceBufferWarning stops quic-go from logging that the system's UDP buffers are under the 7 MB that it wants
// for bulk transfers. The environment is its only switch. A value that the user has set is kept.
var silenceBufferWarning = sync.OnceFunc(func() {
	const name = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"
	if _, set := os.LookupEnv(name); !set {
		_ = os.Setenv(name, "true")
	}
})

// dialQUIC connects between the same two addresses as a TCP connection, to the holder of one certificate.
func (n *Network) dialQUIC(ctx context.Context, local, remote *net.TCPAddr, pinned string) (socket, error) {
	udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: local.IP, Zone: local.Zone})
	if err != nil {
		return nil, err
	}
	conn, err := quic.Dial(ctx, udp, (*net.UDPAddr)(remote), &tls.Config{
		NextProtos:         []string{alpn},
		InsecureSkipVerify: true, // VerifyConnection checks the fingerprint in place of a chain
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || fingerprint(state.PeerCertificates[0].Raw) != pinned {
				return errFingerprint
			}
			return nil
		},
	}, n.quicConfig(-1))
	if err != nil {
		_ = udp.Close()
		return nil, err
	}
	w := &quicSocket{conn: conn, udp: udp}
	if w.stream, err = conn.OpenStream(); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func fingerprint(certificate []byte) string {
	sum := sha256.Sum256(certificate)
	return hex.EncodeToString(sum[:])
}

// selfSigned makes a listener's QUIC certificate. It needs no name or dates, since clients check only its fingerprint.
func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
