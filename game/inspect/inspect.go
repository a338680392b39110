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
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// Inspector is the server of one game's page.
type Inspector struct {
	game    *game.Game
	url     string
	run     string // tells this inspector from an earlier one on the same port
	server  *http.Server
	served  chan error
	close   func() error
	waiting chan struct{} // has an element for each request that waits for the game

	// These belong to the game's goroutine.
	watch  watch
	camera camera
	codec  yamlform.Codec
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
	in := &Inspector{
		game: g, url: "http://" + listener.Addr().String() + "/", served: make(chan error, 1),
		waiting: make(chan struct{}, maxWaiting), watch: watch{game: g}, run: rand.Text(),
	}
	in.codec.Entity = in.entityNamed
	open, cancel := context.WithCancel(context.Background())
	in.server = &http.Server{
		Handler: guard(in.routes()), ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return open },
	}
	in.close = sync.OnceValue(func() error {
		cancel() // the server ends its requests too, but only some time after it has closed
		return in.shut()
	})
	go func() { in.served <- in.server.Serve(listener) }()
	return in, nil
}

// URL returns the address of the page.
func (in *Inspector) URL() string { return in.url }

// Close stops serving, and drops the requests that wait for the game. It leaves
// the engine's pause and speed as they are. Any goroutine may call it.
func (in *Inspector) Close() error { return in.close() }

func (in *Inspector) shut() error {
	err := in.server.Close()
	in.game.Do(in.watch.end)
	if failure := <-in.served; !errors.Is(failure, http.ErrServerClosed) {
		return failure
	}
	return err
}
