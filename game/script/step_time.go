package script

import (
	"fmt"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/audit"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system"
)

// maxTicks limits all the tick steps of a script together.
const maxTicks = 10_000_000

// readTick reads a tick step. A negative count is accepted only in a step that is marked as failing.
func readTick(l *loader, n yamlform.Node) (action, error) {
	var count int
	if err := l.decoder.Decode(n, &count); err != nil || count < 0 && !l.mustFail || count > maxTicks {
		return nil, n.Errorf("want a count from 0 to %d, got %v", maxTicks, n)
	}
	return l.tickAction(n, count)
}

// tickAction returns an action that runs some ticks, and counts them towards the script's limit.
func (l *loader) tickAction(n yamlform.Node, count int) (action, error) {
	if count > maxTicks-l.totalTicks {
		return nil, n.Errorf("the script runs more than the limit of %d ticks", maxTicks)
	}
	l.totalTicks += max(count, 0)
	return func() error {
		err := l.runTicks(count)
		l.afterTick = err == nil && count > 0
		return err
	}, nil
}

// runTicks runs a number of ticks: under the [Audit], through the [Pace] function, or else directly.
func (p *player) runTicks(count int) error {
	if p.audit {
		return audit.Step(p.game, count, p.auditRender)
	}
	if p.pace == nil || count <= 0 {
		return p.game.Step(count)
	}
	var ran int // counted from events, since a rewind or a load changes the engine's tick number
	defer eventbus.Subscribe(p.game.EventBus(), func(system.Began) { ran++ }).Cancel()
	for range count {
		ran = 0
		if err := p.pace(p.game); err != nil {
			return err
		}
		if ran != 1 {
			return fmt.Errorf("the function given to Pace ran %d ticks, not 1", ran)
		}
	}
	return nil
}

func readFrame(l *loader, n yamlform.Node) (action, error) {
	var elapsed time.Duration
	if err := l.decoder.Decode(n, &elapsed); err != nil {
		return nil, err
	}
	if elapsed < 0 && !l.mustFail {
		return nil, n.Errorf("want a duration that is not negative, got %v", n)
	}
	return func() error {
		if err := l.game.Frame(elapsed); err != nil || !l.audit {
			return err
		}
		return l.auditRender(l.game)
	}, nil
}

// auditRender draws the audit's extra frame, whose events the script did not ask for and so does not count.
func (p *player) auditRender(g *game.Game) error {
	return p.events.uncounted(func() error { return audit.Render(g) })
}
