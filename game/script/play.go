package script

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// ErrUnmet is wrapped by the error of a script in which an expectation did not
// hold, or a step marked as failing succeeded.
var ErrUnmet = errors.New("expectation not met")

// Result is what playing a script left behind.
type Result struct {
	Game *game.Game // after the last step played; nil if the script did not start
	Met  int        // expectations that held, and steps that failed as marked
	Hash uint64     // the game's, as a [Record] or [Replay] ended
}

// PlayFile is [Play] for the file at path. Its assets and screenshots are in the file's folder, or below it.
func PlayFile(path string, opts ...Option) (Result, error) {
	p, err := prepareFile(path, opts)
	if err != nil {
		return Result{}, err
	}
	return p.finish()
}

// Play checks the script in r and plays it on a new game. Errors call it name.
// It plays on past an expectation that does not hold, and stops at any other fault.
// The script has no files but those that [Assets] and [Output] give it.
func Play(name string, r io.Reader, opts ...Option) (Result, error) {
	p, err := prepare("", name, r, opts)
	if err != nil {
		return Result{}, err
	}
	return p.finish()
}

// finish plays a prepared script as its options say.
func (p *player) finish() (Result, error) {
	defer p.counts.cancel()
	play := p.playback
	if play == nil {
		play = (*player).play
	}
	if p.live != nil {
		play = alongside(play)
	}
	result, err := play(p)
	p.game.EventBus().Wait()
	return result, err
}

// Summary says what a script holds.
type Summary struct {
	Scenes, Prefabs, Steps int
	Entities               int // before the first step, with those of maps
}

// CheckFile does what [PlayFile] does before the first step, and plays none.
func CheckFile(path string, opts ...Option) (Summary, error) {
	p, err := prepareFile(path, opts)
	if err != nil {
		return Summary{}, err
	}
	p.counts.cancel()
	return Summary{len(p.scenes), len(p.catalog.Prefabs()), len(p.script), p.game.World().Len()}, nil
}

func prepareFile(path string, opts []Option) (*player, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return prepare(folder.Dir(filepath.Dir(path)), path, f, opts)
}

// prepare checks a script and starts it. The caller must cancel its counts.
func prepare(dir folder.Dir, name string, r io.Reader, opts []Option) (*player, error) {
	o, err := newOptions(dir, opts)
	if err != nil {
		return nil, err
	}
	root, err := yamlform.Parse(name, r)
	if err != nil {
		return nil, err
	}
	p := newPlayer(o)
	if err := p.load(root); err != nil {
		return nil, err
	}
	if err := p.start(); err != nil {
		p.counts.cancel()
		return nil, err
	}
	return p, nil
}
