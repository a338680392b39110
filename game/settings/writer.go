package settings

import (
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"sync"
	"time"

	"github.com/diorama/diorama/internal/gamestate"
)

// writeInterval is the pause after a write, which spares the disk while a slider is dragged.
// A browser has none, since a page can be closed with no notice.
const writeInterval = 250 * time.Millisecond

// writer is the gamestate.SettingsStore of a file. It writes on a goroutine that runs only while there is something to write.
type writer struct {
	mu               sync.Mutex              // guards the next three fields, and is never held during I/O
	pending          gamestate.SettingValues // from Put; the next Flush moves them to unsaved
	pendingBadValues []error                 // from ReportBadValue; the next Flush moves them to badValues
	running          bool                    // the goroutine exists

	io        sync.Mutex // guards the rest
	file      *file
	opened    []byte                  // the file's content at the start, which any bad value came from
	unsaved   gamestate.SettingValues // the changes that are not yet in the file
	badValues []error                 // each is reported once the file has been backed up
	failing   bool                    // the last write failed, and that has been reported
}

func (w *writer) Put(name string, value json.RawMessage) {
	w.enqueue(func() { w.pending[name] = value })
}

func (w *writer) Report(err error) { w.file.report(err) }

func (w *writer) ReportBadValue(err error) {
	w.enqueue(func() { w.pendingBadValues = append(w.pendingBadValues, err) })
}

func (w *writer) enqueue(add func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if add(); !w.running {
		w.running = true
		go w.run()
	}
}

func (w *writer) run() {
	for w.hasWork() {
		_ = w.Flush() // which reports its failure
		if runtime.GOOS != "js" {
			time.Sleep(writeInterval)
		}
	}
}

// hasWork reports whether the goroutine should go on, and records that it has ended if not.
func (w *writer) hasWork() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running = len(w.pending)+len(w.pendingBadValues) > 0
	return w.running
}

// Flush writes now. Changes that fail to be written are tried again with the next write.
func (w *writer) Flush() error {
	w.io.Lock()
	defer w.io.Unlock()
	w.mu.Lock()
	maps.Copy(w.unsaved, w.pending)
	clear(w.pending)
	w.badValues, w.pendingBadValues = append(w.badValues, w.pendingBadValues...), nil
	w.mu.Unlock()

	err := w.write()
	if err != nil && !w.failing {
		w.file.report(err)
	}
	w.failing = err != nil
	return err
}

func (w *writer) write() error {
	for ; len(w.badValues) > 0; w.badValues = w.badValues[1:] {
		if err := w.file.backUpDamaged(w.opened, w.badValues[0]); err != nil {
			return err
		}
	}
	if len(w.unsaved) == 0 {
		return nil
	}
	if err := w.file.update(w.unsaved); err != nil {
		return fmt.Errorf("settings are not being stored: %w", err)
	}
	clear(w.unsaved)
	return nil
}
