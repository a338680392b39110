package script

import (
	"errors"

	"github.com/diorama/diorama/internal/codec/yamlform"
)

type waitArgs struct {
	Until yamlform.Node `key:"required"`
	Ticks yamlform.Node `key:"required"`
}

// readWait reads a step that runs ticks until an expectation holds. If the ticks run out first, that expectation is unmet.
func readWait(l *loader, args waitArgs) (action, error) {
	check, err := readExpect(l, args.Until)
	if err != nil {
		return nil, yamlform.Within("until", err)
	}
	before := l.totalTicks
	if _, err := readTick(l, args.Ticks); err != nil { // it checks the count, and adds it to the script's total
		return nil, yamlform.Within("ticks", err)
	}
	limit := l.totalTicks - before
	return func() error {
		err := check()
		for ticks := 0; ticks < limit && errors.Is(err, ErrUnmet); ticks++ {
			if err := l.runTicks(1); err != nil {
				return err
			}
			l.afterTick = true
			err = check()
		}
		return err
	}, nil
}
