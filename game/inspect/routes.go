package inspect

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strconv"

	"github.com/diorama/diorama/game"
)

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
	queue := &requestQueue{game: g, waiting: make(chan struct{}, maxWaiting)}
	editor, frames := newEntityEditor(g), &frameCapturer{game: g}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	mux.Handle("GET /page/", http.FileServerFS(page))
	mux.Handle("POST /api/state", endpoint(queue, betweenTicks(mon.state), writeJSON))
	mux.Handle("POST /api/control", endpoint(queue, betweenTicks(mon.control), writeJSON))
	mux.Handle("POST /api/entity", endpoint(queue, betweenTicks(editor.details), writeJSON))
	mux.Handle("POST /api/edit", endpoint(queue, betweenTicks(editor.edit), writeJSON))
	mux.Handle("POST /api/entities", endpoint(queue, listEntities, writeJSON))
	mux.Handle("POST /api/frame", endpoint(queue, frames.draw, writePNG))
	return mux
}

// requestQueue limits how many requests wait for a game. All the endpoints share one.
type requestQueue struct {
	game    *game.Game
	waiting chan struct{} // a semaphore, with an element for each waiting request
}

// endpoint returns a handler that decodes a query of type Q from JSON, calls handle, and writes the response or the error.
// Its header Rest-Ms tells the page how long to wait before it polls again.
func endpoint[Q, R any](queue *requestQueue, handle func(*request, Q) (R, error), write func(http.ResponseWriter, R) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var query Q
		body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		body.DisallowUnknownFields()
		if err := body.Decode(&query); err != nil {
			http.Error(w, fmt.Sprintf("a request is JSON of at most %d KiB: %v", maxRequestBytes>>10, err), http.StatusBadRequest)
			return
		}
		select {
		case queue.waiting <- struct{}{}:
		default:
			http.Error(w, fmt.Sprintf("%d requests are waiting for the game already", maxWaiting), http.StatusTooManyRequests)
			return
		}
		req := &request{game: queue.game, ctx: r.Context()}
		response, err := func() (R, error) {
			defer func() { <-queue.waiting }() // before writing, so that a slow reader holds no place
			return handle(req, query)
		}()
		w.Header().Set("Rest-Ms", strconv.FormatInt(req.pollDelay().Milliseconds(), 10))
		switch {
		case errors.Is(err, errNotRunning):
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			_ = write(w, response) // it fails only when the page has gone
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

func writeJSON[R any](w http.ResponseWriter, response R) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(response)
}

func writePNG(w http.ResponseWriter, picture *image.RGBA) error {
	w.Header().Set("Content-Type", "image/png")
	return (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(w, picture) // loopback is quicker than compressing
}
