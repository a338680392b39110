package script

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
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

// maxErrors is how many errors of one script are reported, whether it is being loaded or played.
const maxErrors = 20

// player plays a script's steps on its game. The [loader] fills it in, and the steps' actions use its state.
type player struct {
	*options
	game      *game.Game
	steps     []step
	entities  *entityTable
	events    eventCounter
	spawner   spawner
	afterTick bool // the latest step, expectations aside, ran a tick, so each GlobalTransform is current
}

// playSteps runs the steps in order. It collects unmet expectations, and stops at any other error.
func (p *player) playSteps() (Result, error) {
	result := Result{Game: p.game}
	var errs []error
	for _, s := range p.steps {
		var fatal error
		switch err := p.runStep(s); {
		case s.mustFail && err == nil:
			fatal = p.unmet(s.name, "%s: expected an error, actual none", s.name.Text())
		case s.mustFail, err == nil && s.isExpectation():
			result.Met++
		case errors.Is(err, ErrUnmet):
			if lines := catalog.MissingSystemsOf(p.game.Stage).ForFailure(err.Error()); lines != "" {
				err = fmt.Errorf("%w%s", err, lines)
			}
			if errs = append(errs, err); len(errs) == maxErrors {
				fatal = s.name.Errorf("stopped after %d unmet expectations", maxErrors)
			}
		case err != nil:
			fatal = p.errorAt(s.name, fmt.Errorf("%s: %w", s.name.Text(), err))
		}
		if fatal != nil {
			return result, errors.Join(append(errs, fatal)...)
		}
	}
	return result, errors.Join(errs...)
}

// runStep plays one step. If a handler fails the game during the step, that failure is the step's error.
func (p *player) runStep(s step) error {
	if !s.isExpectation() {
		p.afterTick = false
	}
	alreadyFailed := p.game.Err() != nil
	if err := s.run(); err != nil || alreadyFailed {
		return err
	}
	return p.game.Err()
}

// errorAt prefixes an error with a node's file and line, and with the current tick.
func (p *player) errorAt(n yamlform.Node, err error) error {
	return n.Errorf("tick %d: %w", p.game.Engine().Tick(), err)
}

// unmet returns the error for the expectation at a node that does not hold.
func (p *player) unmet(n yamlform.Node, format string, args ...any) error {
	return p.errorAt(n, unmetError(fmt.Sprintf(format, args...)))
}

// unmetError matches [ErrUnmet] without repeating its text.
type unmetError string

func (u unmetError) Error() string { return string(u) }
func (unmetError) Unwrap() error   { return ErrUnmet }
