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
)

//go:embed page
var page embed.FS

const maxRequest = 64 << 10 // bytes

func (in *Inspector) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	mux.Handle("GET /page/", http.FileServerFS(page))
	mux.Handle("POST /api/state", endpoint(in, inOneGo(in.state), writeJSON))
	mux.Handle("POST /api/control", endpoint(in, inOneGo(in.control), writeJSON))
	mux.Handle("POST /api/entity", endpoint(in, inOneGo(in.entity), writeJSON))
	mux.Handle("POST /api/edit", endpoint(in, inOneGo(in.edit), writeJSON))
	mux.Handle("POST /api/entities", endpoint(in, in.entities, writeJSON))
	mux.Handle("POST /api/frame", endpoint(in, in.frame, writePNG))
	return mux
}

// endpoint reads a question, has it answered, and writes the answer or the reason why there is none.
func endpoint[Q, A any](in *Inspector, answer func(*visit, Q) (A, error), write func(http.ResponseWriter, A) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var question Q
		body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
		body.DisallowUnknownFields()
		if err := body.Decode(&question); err != nil {
			http.Error(w, fmt.Sprintf("a request is JSON of at most %d KiB: %v", maxRequest>>10, err), http.StatusBadRequest)
			return
		}
		select {
		case in.waiting <- struct{}{}:
		default:
			http.Error(w, fmt.Sprintf("%d requests are waiting for the game already", maxWaiting), http.StatusTooManyRequests)
			return
		}
		v := &visit{game: in.game, ctx: r.Context()}
		a, err := func() (A, error) {
			defer func() { <-in.waiting }()
			return answer(v, question)
		}()
		w.Header().Set("Rest-Ms", strconv.FormatInt(v.rest().Milliseconds(), 10))
		switch {
		case errors.Is(err, errSilent):
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			_ = write(w, a) // it fails only when the page has gone
		}
	}
}

// inOneGo has a question answered on the game's goroutine.
func inOneGo[Q, A any](answer func(Q) (A, error)) func(*visit, Q) (A, error) {
	return func(v *visit, question Q) (a A, err error) {
		err = v.do(func() (err error) {
			a, err = answer(question)
			return err
		})
		return a, err
	}
}

func writeJSON[A any](w http.ResponseWriter, answer A) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(answer)
}

func writePNG(w http.ResponseWriter, picture *image.RGBA) error {
	w.Header().Set("Content-Type", "image/png")
	return (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(w, picture) // loopback is quicker than compressing
}
