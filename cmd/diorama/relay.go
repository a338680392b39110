package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/diorama/diorama/game/rollback/relay"
)

// relayCommand is "diorama relay". It prints the relay's URL, and serves until it is interrupted.
type relayCommand struct {
	Address     string `default:"127.0.0.1:7777" placeholder:"HOST:PORT" help:"Where to listen, on TCP and UDP. The default, ${default}, serves only this machine; 0.0.0.0:7777 serves everybody."`
	Certificate string `placeholder:"FILE" and:"tls" help:"A TLS certificate chain in PEM, to serve wss://."`
	Key         string `placeholder:"FILE" and:"tls" help:"The certificate's private key in PEM."`
	MaxRooms    int    `placeholder:"N" help:"The most rooms at once. The default is 1,024."`
	MaxQUIC     int    `name:"max-quic" placeholder:"N" help:"The most QUIC connections at once; later peers use WebSocket. The default is 64 for each core, and --max-quic=-1 allows none."`
}

func (c *relayCommand) AfterApply() error {
	if c.MaxRooms < 0 {
		return fmt.Errorf("--max-rooms is %d, and must not be negative", c.MaxRooms)
	}
	return nil
}

func (c *relayCommand) Run(k *kong.Context) error {
	config := relay.Config{Address: c.Address, MaxRooms: c.MaxRooms, MaxQUIC: c.MaxQUIC}
	if c.Certificate != "" || c.Key != "" {
		certificate, err := tls.LoadX509KeyPair(c.Certificate, c.Key)
		if err != nil {
			return fmt.Errorf("loading the certificate: %w", err)
		}
		config.Certificate = &certificate
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r, err := relay.Listen(config)
	if err != nil {
		return err
	}
	fmt.Fprintln(k.Stdout, "relay:", r.URL())
	<-interrupted.Done()
	stop() // A second Ctrl+C ends the process at once.
	return r.Close()
}
