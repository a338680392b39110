package inspect

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/option"
)

// Inspector is the server of one game's page.
type Inspector struct {
	url   string
	close func() error
}

type config struct{ port int }

// Option configures an inspector.
type Option func(*config)

// Port fixes the TCP port, so that an open page finds the game again after a restart. The default is any that is free.
func Port(port int) Option { return func(c *config) { c.port = port } }

// Serve starts to serve the game's page, and returns at once. Any goroutine may call it.
func Serve(g *game.Game, opts ...Option) (*Inspector, error) {
	if g == nil {
		return nil, fmt.Errorf("inspect: %w: the game is nil", game.ErrArgument)
	}
	c := option.Apply(config{}, opts)
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(c.port)))
	if err != nil {
		return nil, fmt.Errorf("inspect: %w", err)
	}
	mon := &monitor{game: g, runID: rand.Text()}
	ctx, cancelRequests := context.WithCancel(context.Background())
	server := &http.Server{
		Handler: guard(routes(g, mon)), ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	return &Inspector{url: "http://" + listener.Addr().String() + "/", close: sync.OnceValue(func() error {
		cancelRequests() // closing the server cancels them too, but only some time later
		err := server.Close()
		g.Do(mon.stop)
		if serveErr := <-served; !errors.Is(serveErr, http.ErrServerClosed) {
			return serveErr
		}
		return err
	})}, nil
}

// URL returns the address of the page.
func (in *Inspector) URL() string { return in.url }

// Close stops serving, and drops the requests that wait for the game. It leaves
// the engine's pause and speed as they are. Any goroutine may call it.
func (in *Inspector) Close() error { return in.close() }
