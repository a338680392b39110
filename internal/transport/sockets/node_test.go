//go:build unix

package sockets_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

// echo sends everything back, and closes the connection after the message "bye".
type echo struct{ transport.Conn }

func (e echo) Datagram(d []byte) { e.SendDatagram(d) }
func (e echo) Closed(error)      {}
func (e echo) Message(m []byte) {
	if e.Send(m); string(m) == "bye" {
		e.Close()
	}
}

func TestTheWasmClientWorksUnderNode(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles for wasm")
	}
	if exec.CommandContext(t.Context(), "node", "--experimental-websocket", "-e", "WebSocket").Run() != nil {
		t.Skip("there is no Node with WebSocket")
	}
	n, accept := sockets.NewPatient(sockets.Config{}), func(c transport.Conn) transport.Handler { return echo{c} }
	open := value(n.Listen("", accept))
	defer open.Close()
	refusing := onSockets(t, sockets.NewPatient(sockets.Config{MaxConnections: 1}), overWebSocket)
	full := refusing.listen()
	refusing.dial(full.URL())
	refusing.accepted(full)

	binary := filepath.Join(t.TempDir(), "test.wasm")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", binary)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root := strings.TrimSpace(string(value(exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output())))
	run := exec.CommandContext(t.Context(), "node", "--experimental-websocket", filepath.Join(root, "lib/wasm/wasm_exec_node.js"), binary, "-test.v")
	run.Env = []string{"DIORAMA_ECHO_URL=" + open.URL(), "DIORAMA_FULL_URL=" + full.URL()}
	if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestInWasm") {
		t.Fatalf("%v\n%s", err, out)
	}
}
