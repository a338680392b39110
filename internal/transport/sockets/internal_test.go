//go:build !js

package sockets

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/transport"
)

func TestQUICRefusesAnyCertificateButThePinnedOne(t *testing.T) {
	n := NewPatient(Config{})
	opened, err := n.Listen("", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	l := opened.(*listener)
	address := l.tcp.Addr().(*net.TCPAddr)
	for _, pin := range []string{l.fingerprint, fingerprint([]byte("another")), ""} {
		w, err := n.dialQUIC(t.Context(), address, address, pin)
		if err == nil {
			w.close()
		}
		if right := pin == l.fingerprint; right && err != nil || !right && !errors.Is(err, errFingerprint) {
			t.Errorf("the pin %q gave %v", pin, err)
		}
	}
}

func TestAListenersURLCanBeDialled(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{DNSNames: []string{"*.game.example", "game.example"}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	certificate := &tls.Certificate{Certificate: [][]byte{der}}
	for _, c := range []struct {
		host, interfaces string
		certificate      *tls.Certificate
		want             string
	}{
		{"localhost", "192.0.2.5", nil, "ws://localhost:7"},
		{"::1", "", nil, "ws://[::1]:7"},
		{"0.0.0.0", "127.0.0.1 169.254.1.1 2001:db8::1 192.0.2.5 192.0.2.6", nil, "ws://192.0.2.5:7"},
		{"::", "::1 fe80::1 2001:db8::1", nil, "ws://[2001:db8::1]:7"},
		{"0.0.0.0", "", nil, "ws://127.0.0.1:7"},
		{"0.0.0.0", "192.0.2.5", certificate, "wss://game.example:7"},
		{"192.0.2.5", "", certificate, "wss://192.0.2.5:7"},
	} {
		interfaces := func() (addresses []net.Addr) {
			for ip := range strings.FieldsSeq(c.interfaces) {
				addresses = append(addresses, &net.IPNet{IP: net.ParseIP(ip)})
			}
			return addresses
		}
		if got := listenerURL(c.host, 7, c.certificate, interfaces); got != c.want {
			t.Errorf("%s with %q gave %s, want %s", c.host, c.interfaces, got, c.want)
		}
	}
}

// FuzzRecordDecoder checks that a stream decodes the same however it is cut, within bounded memory,
// and that what was decoded survives encoding.
func FuzzRecordDecoder(f *testing.F) {
	f.Add(appendRecord(appendRecord([]byte{byte(openRecord)}, messageRecord, make([]byte, 3000)), datagramRecord, []byte("x")), uint16(6))
	f.Add([]byte{0x80, 0x80, 0x80, 0x80}, uint16(0))
	f.Add([]byte{0xf8, 0xff, 0x7f}, uint16(1))
	f.Add([]byte{0x80, 0x00, 0x07}, uint16(0))
	f.Fuzz(func(t *testing.T, stream []byte, cut uint16) {
		transcode := func(stream []byte, chunkSize int) (encoded []byte, err error) {
			var d recordDecoder
			for chunk := range slices.Chunk(stream, chunkSize) {
				if err := d.decode(chunk, func(kind recordKind, payload []byte) error {
					if len(payload) > kind.maxPayload() {
						t.Fatalf("a record of kind %d has %d bytes", kind, len(payload))
					}
					encoded = appendRecord(encoded, kind, payload)
					return nil
				}); err != nil {
					return encoded, err
				}
				if len(d.partial) >= maxHeader+transport.MaxMessage {
					t.Fatalf("the decoder holds %d bytes", len(d.partial))
				}
			}
			return encoded, nil
		}
		whole, wholeErr := transcode(stream, len(stream)+1)
		if pieces, err := transcode(stream, int(cut)+1); !bytes.Equal(pieces, whole) || !errors.Is(err, wholeErr) {
			t.Fatalf("whole, it gave %x, %v; in pieces, %x, %v", whole, wholeErr, pieces, err)
		}
		if again, err := transcode(whole, int(cut)+1); !bytes.Equal(again, whole) || err != nil {
			t.Fatalf("%x came back as %x, %v", whole, again, err)
		}
	})
}
