package script

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/folder"
)

// ErrUnmet is wrapped by the error of a script in which an expectation did not
// hold, or a step marked as failing succeeded.
var ErrUnmet = errors.New("expectation not met")

// Result is what playing a script left behind.
type Result struct {
	Game *game.Game // after the last step played; nil if the script did not start
	Met  int        // expectations that held, and steps that failed as marked
	Hash uint64     // the game's hash at the end of a [Record] or a [Replay]; otherwise zero
}

// PlayFile is [Play] for the file at path. Its assets and screenshots are in the file's folder, or below it.
func PlayFile(path string, opts ...Option) (Result, error) {
	return playLoaded(loadFile(path, opts))
}

// Play checks the script in r and plays it on a new game. The name stands for the file in errors.
// It plays on past an expectation that does not hold, and stops at any other error.
// The script has no files but those that [Assets] and [Output] give it.
func Play(name string, r io.Reader, opts ...Option) (Result, error) {
	return playLoaded(load("", name, r, opts))
}

// playLoaded plays a script, unless loading it failed. It returns once subscribers by name have handled the game's events.
func playLoaded(l *loader, loadErr error) (Result, error) {
	if loadErr != nil {
		return Result{}, loadErr
	}
	defer l.events.stop()
	play := l.playWithRecording
	if l.liveLoop != nil {
		play = l.playLive
	}
	result, err := play()
	l.game.EventBus().Wait()
	return result, err
}

// Summary says what a script holds.
type Summary struct {
	Scenes, Prefabs, Steps int
	Entities               int // before the first step, with those of maps
}

// CheckFile does what [PlayFile] does before the first step, and plays none.
func CheckFile(path string, opts ...Option) (Summary, error) {
	l, err := loadFile(path, opts)
	if err != nil {
		return Summary{}, err
	}
	l.events.stop()
	return Summary{len(l.scenes), len(l.catalog.Prefabs()), len(l.steps), l.game.World().Len()}, nil
}

func loadFile(path string, opts []Option) (*loader, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return load(folder.Dir(filepath.Dir(path)), path, f, opts)
}
