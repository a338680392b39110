package main

import (
	"context"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

func TestThreeBotsPlayOverSocketsAndAgree(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 20 seconds of real time")
	}
	code, stdout, stderr := runDemo(strings.Fields("-game swarm -players 3 -lag 100ms -loss 10 -headless")...)
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	if code != exitMet || len(lines) != 7 {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	played := regexp.MustCompile(`: [1-9]\d* kills, [1-9]\d* perks, [1-9]\d* rollbacks`)
	for i := range 3 {
		if !played.MatchString(lines[1+i]) {
			t.Errorf("a bot has not played, or has rolled nothing back: %s", lines[1+i])
		}
		if hash := lineFrom(lines[4+i], ": "); !strings.Contains(hash, ": hash ") || hash != lineFrom(lines[4], ": ") {
			t.Errorf("the hashes differ:\n%s", stdout)
		}
	}
}

func TestBotsFailWhenOnePeerDiffers(t *testing.T) {
	var stdout, stderr strings.Builder
	c, peers := command{stdout: &stdout, stderr: &stderr}, 0
	must.OK(t, c.parse(strings.Fields("-players 2 -for 2s")))
	code := c.playBots(func() *game.Game {
		g := newSwarm()
		if peers++; peers == 2 {
			eventbus.Subscribe(g.EventBus(), func(system.Computation) { entity.Resource[swarm.Run](g.World()).Seed++ }, eventbus.EveryRun())
		}
		return g
	})
	if code != exitUnmet || !strings.Contains(stderr.String(), "swarm.Run") {
		t.Errorf("exit %d\n%s%s", code, &stdout, &stderr)
	}
}

// The match's own checks would usually end it first, so this gives the comparison its hashes.
func TestDifferentHashesAreAnError(t *testing.T) {
	m := &botMatch{from: 60, stop: func() {}}
	defer m.close()
	for range 2 {
		must.OK(t, m.add(newSwarm(), 2, nil))
	}
	m.hashed(m.peers[0], 60, 1)
	m.hashed(m.peers[1], 60, 2)
	if err := m.report(io.Discard); err == nil || !strings.Contains(err.Error(), "differ") {
		t.Errorf("the report gives %v", err)
	}
}

func TestABotHostsAndAnotherJoins(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds of real time")
	}
	host := command{stdout: io.Discard, onlineFlags: onlineFlags{host: "127.0.0.1:0"}}
	g := newSwarm()
	m, err := host.connect(g)
	must.OK(t, err)
	defer m.Close()
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = g.Start(ctx) })
	defer running.Wait()
	defer stop()
	code, stdout, stderr := runDemo("-headless", "-join", m.URL(), "-for", "8s", "-hashes", "30")
	if code != exitMet || !strings.Contains(stdout, "The match is playing.") || !strings.Contains(stdout, "keeper 2 at") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
}
