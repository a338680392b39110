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

func readTick(p *player, n yamlform.Node) (action, error) {
	var count int
	if err := p.checker.Decode(n, &count); err != nil || count < 0 && !p.mustFail || count > maxTicks {
		return nil, n.Errorf("want a count from 0 to %d, got %v", maxTicks, n)
	}
	if count > maxTicks-p.ticks {
		return nil, n.Errorf("the script runs more than the limit of %d ticks", maxTicks)
	}
	p.ticks += max(count, 0)
	return func() error {
		err := p.tick(count)
		p.afterTick = err == nil && count > 0
		return err
	}, nil
}

func (p *player) tick(count int) error {
	if p.audit {
		return audit.Step(p.game, count, p.auditRender)
	}
	if p.pace == nil || count <= 0 {
		return p.game.Step(count)
	}
	var ran int // counted, since a game that rewinds or loads changes its tick's number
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

func readFrame(p *player, n yamlform.Node) (action, error) {
	var elapsed time.Duration
	if err := p.checker.Decode(n, &elapsed); err != nil {
		return nil, err
	}
	if elapsed < 0 && !p.mustFail {
		return nil, n.Errorf("want a duration that is not negative, got %v", n)
	}
	return func() error {
		if err := p.game.Frame(elapsed); err != nil || !p.audit {
			return err
		}
		return p.auditRender(p.game)
	}, nil
}

// auditRender draws the audit's own frame, which the script's counts leave out.
func (p *player) auditRender(g *game.Game) error {
	return p.counts.without(func() error { return audit.Render(g) })
}
