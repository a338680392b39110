package sockets_test

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/diorama/diorama/internal/transport/sockets"
)

// TestInWasm is run by TestTheWasmClientWorksUnderNode, which provides the servers.
func TestInWasm(t *testing.T) {
	echo, full := os.Getenv("DIORAMA_ECHO_URL"), os.Getenv("DIORAMA_FULL_URL")
	if echo == "" {
		t.Skip("there is no server")
	}
	h, messages := &harness{T: t, network: sockets.New(sockets.Config{}), pass: time.Sleep}, messagesOfEverySize()

	c := h.dial(echo + "/path#fragment")
	c.SendDatagram([]byte("datagram"))
	sendAll(c, messages)
	h.expectMessages(c, messages)
	if got := c.received().datagrams; len(got) != 1 || string(got[0]) != "datagram" || c.Lossy() {
		t.Errorf("the datagrams are %q, and Lossy is %v", got, c.Lossy())
	}
	c.Close()
	h.expectOrderlyClose(c)

	dismissed := h.dial(echo)
	messages = append(messages, []byte("bye"))
	sendAll(dismissed, messages)
	h.expectOrderlyClose(dismissed)
	h.expectMessages(dismissed, messages)

	if h.closeError(h.dial(full)) == nil {
		t.Error("a dial to a full listener gave no error")
	}
	_, listenErr := h.network.Listen("", nil)
	for _, err := range []error{listenErr, h.closeError(h.dial(echo + "?transport=quic"))} {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("what a browser cannot do gave %v", err)
		}
	}
}
