//go:build unix

package main

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
)

// writeCertificate writes the standard library's test certificate to cert.pem and key.pem.
func writeCertificate(t *testing.T) {
	t.Helper()
	server := httptest.NewTLSServer(nil)
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	for name, block := range map[string]*pem.Block{
		"cert.pem": {Type: "CERTIFICATE", Bytes: server.Certificate().Raw},
		"key.pem":  {Type: "PRIVATE KEY", Bytes: key},
	} {
		if err := os.WriteFile(name, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRelayServesUntilItIsInterrupted(t *testing.T) {
	t.Chdir(t.TempDir())
	writeCertificate(t)
	for scheme, flags := range map[string]string{"ws": "", "wss": "--certificate cert.pem --key key.pem"} {
		output, stdout := io.Pipe()
		status := make(chan int, 1)
		go func() {
			status <- run(strings.Fields("relay --address :0 "+flags), stdout, t.Output())
			_ = stdout.Close()
		}()
		line, _ := bufio.NewReader(output).ReadString('\n')
		port, ok := strings.CutPrefix(strings.TrimSpace(line), "relay: "+scheme+"://127.0.0.1:")
		if !ok {
			t.Fatalf("it printed %q", line)
		}
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err != nil {
			t.Error(err)
		} else {
			_ = conn.Close()
		}
		if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		if got := <-status; got != exitOK {
			t.Errorf("the status is %d", got)
		}
	}
}

func TestRelayRefusesBadFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		flags, stderr string
		status        int
	}{
		{"--certificate cert.pem", "--key", exitUsage},
		{"--max-rooms=-1", "--max-rooms", exitUsage},
		{"--certificate none.pem --key none.pem", "none.pem", exitFailed},
		{"--address 7777", "host:port", exitFailed},
	} {
		if status, _, stderr := runCommand(strings.Fields("relay " + c.flags)...); status != c.status || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s: status %d, errors %q", c.flags, status, stderr)
		}
	}
}
