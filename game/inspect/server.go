package inspect

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/url"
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

// page holds the web page, as plain files with no build step.
//
//go:embed page
var page embed.FS

const (
	maxRequestBytes = 64 << 10
	maxWaiting      = 64 // requests that may wait for the game at once
)

// routes returns the handler for the page's files and its API. The page's
// scripts rely on the names of the fields in the API's queries and responses.
func routes(g *game.Game, mon *monitor) http.Handler {
	waiting := make(chan struct{}, maxWaiting)
	editor, frames := &entityEditor{game: g}, &frameCapturer{game: g}
	editor.codec.ResolveEntity = editor.parseReference
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	mux.Handle("GET /page/", http.FileServerFS(page))
	mux.Handle("POST /api/state", endpoint(g, waiting, betweenTicks(mon.state)))
	mux.Handle("POST /api/control", endpoint(g, waiting, betweenTicks(mon.control)))
	mux.Handle("POST /api/entity", endpoint(g, waiting, betweenTicks(editor.details)))
	mux.Handle("POST /api/edit", endpoint(g, waiting, betweenTicks(editor.edit)))
	mux.Handle("POST /api/entities", endpoint(g, waiting, listEntities))
	mux.Handle("POST /api/frame", endpoint(g, waiting, frames.draw))
	return mux
}

// endpoint returns a handler that decodes a query of type Q from JSON, calls handle, and writes the response or the error.
// Its header Rest-Ms tells the page how long to wait before it polls again.
// waiting is a semaphore that all the endpoints share, with an element for each request that waits for the game.
func endpoint[Q, R any](g *game.Game, waiting chan struct{}, handle func(*request, Q) (R, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var query Q
		body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		body.DisallowUnknownFields()
		if err := body.Decode(&query); err != nil {
			http.Error(w, fmt.Sprintf("a request is JSON of at most %d KiB: %v", maxRequestBytes>>10, err), http.StatusBadRequest)
			return
		}
		select {
		case waiting <- struct{}{}:
		default:
			http.Error(w, fmt.Sprintf("%d requests are waiting for the game already", maxWaiting), http.StatusTooManyRequests)
			return
		}
		req := &request{game: g, ctx: r.Context()}
		response, err := func() (R, error) {
			defer func() { <-waiting }() // before writing, so that a slow reader holds no place
			return handle(req, query)
		}()
		w.Header().Set("Rest-Ms", strconv.FormatInt(req.pollDelay().Milliseconds(), 10))
		switch {
		case errors.Is(err, errNotRunning):
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			_ = writeResponse(w, response) // it fails only when the page has gone
		}
	}
}

// betweenTicks wraps a handler so that the whole of it runs on the game's goroutine.
func betweenTicks[Q, R any](handle func(Q) (R, error)) func(*request, Q) (R, error) {
	return func(req *request, query Q) (response R, err error) {
		err = req.do(func() (err error) {
			response, err = handle(query)
			return err
		})
		return response, err
	}
}

// writeResponse sends a picture as PNG, and any other response as JSON.
func writeResponse(w http.ResponseWriter, response any) error {
	if picture, ok := response.(*image.RGBA); ok {
		w.Header().Set("Content-Type", "image/png")
		return (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(w, picture) // loopback is quicker than compressing
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(response)
}

// contentSecurityPolicy lets the page load only its own files, keeps other pages from framing it,
// and has the browser refuse to turn any string into markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard refuses requests from other web pages, and sets the security headers. The cross-origin check
// lets every GET through, so each endpoint that concerns the game is a POST, even one that only reads.
func guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Check the host against DNS rebinding: a site whose name resolves to this machine would count as the same origin.
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "the inspector answers only to 127.0.0.1 and localhost", http.StatusForbidden)
			return
		}
		h := w.Header()
		h.Set("Content-Security-Policy", contentSecurityPolicy)
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
