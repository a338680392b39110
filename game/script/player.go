package script

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// maxErrors is how many errors of one script are reported, whether it is being loaded or played.
const maxErrors = 20

// player plays a script's steps on its game. The [loader] fills it in, and the steps' actions use its state.
type player struct {
	*options
	game      *game.Game
	steps     []step
	entities  *entityTable
	events    *eventCounter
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
