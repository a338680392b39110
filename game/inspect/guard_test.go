package inspect_test

import (
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
)

func (c client) address() *url.URL {
	address, err := url.Parse(c.URL())
	must.OK(c.t, err)
	return address
}

func TestItListensOnLoopbackAtThePortAskedFor(t *testing.T) {
	first := serve(t, newShipGame(t))
	port, err := strconv.Atoi(first.address().Port())
	if must.OK(t, err); !net.ParseIP(first.address().Hostname()).IsLoopback() { // the URL is the listener's own address
		t.Errorf("it listens on %s", first.URL())
	}
	for _, bad := range []int{port, -1, 1 << 16} {
		if _, err := inspect.Serve(first.game, inspect.Port(bad)); err == nil {
			t.Errorf("port %d is accepted", bad)
		}
	}
	must.OK(t, first.Close())
	second, err := inspect.Serve(first.game, inspect.Port(port))
	if must.OK(t, err); second.URL() != first.URL() {
		t.Errorf("it listens on %s, and not %s", second.URL(), first.URL())
	}
	must.OK(t, second.Close())
}

func TestOnlyItsOwnPageReadsOrChangesTheGame(t *testing.T) {
	c := start(t, newShipGame(t))
	own, before := c.address(), c.hash()
	for name, alter := range map[string]func(*http.Request){
		"another site":             func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") },
		"another port":             func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "same-site") },
		"an older browser":         func(r *http.Request) { r.Header.Set("Origin", "http://other.example") },
		"a file or a sandbox":      func(r *http.Request) { r.Header.Set("Origin", "null") },
		"a link or an image":       func(r *http.Request) { r.Method = http.MethodGet },
		"a foreign host":           func(r *http.Request) { r.Host = "other.example:" + own.Port() },
		"a host that starts alike": func(r *http.Request) { r.Host = "localhost.other.example" },
	} {
		for endpoint, query := range map[string]string{"state": "{}", "frame": "{}", "edit": edit("inspect_test.Cargo", "crates", "9")} {
			r := c.request(endpoint, query)
			r.Header.Set("Origin", "http://"+own.Host)
			alter(r)
			response, body := c.send(r)
			refused := response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusMethodNotAllowed
			if !refused || response.Header.Get("Access-Control-Allow-Origin") != "" || c.hash() != before {
				t.Errorf("%s, %s: %s: %.100s", name, endpoint, response.Status, body)
			}
		}
	}
	r := c.request("edit", edit("inspect_test.Cargo", "crates", "9"))
	r.Host = "localhost:" + own.Port()
	r.Header.Set("Sec-Fetch-Site", "same-origin")
	if response, body := c.send(r); c.hash() == before {
		t.Errorf("its own page: %s: %s", response.Status, body)
	}

	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL(), nil)
	must.OK(t, err)
	response, body := c.send(r)
	policy := response.Header.Get("Content-Security-Policy")
	if !strings.Contains(body, "<title>") || !strings.Contains(policy, "frame-ancestors 'none'") || !strings.Contains(policy, "default-src 'none'") {
		t.Errorf("the page has the policy %q: %.100s", policy, body)
	}
}

func TestAPageThatStopsReadingNeitherStallsTheGameNorKeepsItMeasured(t *testing.T) {
	t.Parallel()
	g := newShipGame(t)
	render.DisplayOf(g.World()).Resize(2000, 2000) // more than a socket holds
	g.Engine().Resume()
	c := start(t, g)
	c.ask("state", "{}")
	unread, err := http.DefaultClient.Do(c.request("frame", "{}"))
	must.OK(t, err)
	defer unread.Body.Close()
	var first, last uint64
	c.betweenTicks(func() { first = g.Engine().Tick() })
	for measured := true; measured || last < first+30; time.Sleep(20 * time.Millisecond) {
		c.betweenTicks(func() { measured, last = len(g.Stats().Ticks) > 0, g.Engine().Tick() })
	}
	if s := c.ask("state", "{}"); s.Tick < last || len(s.Counts) > 0 {
		t.Errorf("after tick %d the state is %+v", last, s)
	}
}

func TestRequestsThatWaitAtCloseNeverReachTheGame(t *testing.T) {
	c := serve(t, newShipGame(t))
	before := c.game.Hash()
	const requests = 65 // one more than may wait, so the first response shows that the others are waiting
	answered := make(chan struct{}, requests)
	for i := range requests {
		r := c.request("edit", edit("inspect_test.Cargo", "crates", "9"))
		if i%2 == 0 {
			r = c.request("state", "{}")
		}
		go func() {
			if response, err := http.DefaultClient.Do(r); err == nil {
				_ = response.Body.Close()
			}
			answered <- struct{}{}
		}()
	}
	<-answered
	if must.OK(t, c.Close(), c.game.Step(0)); c.game.Hash() != before {
		t.Error("an edit was made after Close")
	}
	if must.OK(t, c.game.Step(1)); len(c.game.Stats().Ticks) > 0 {
		t.Error("the game is measured after Close")
	}
	for range requests - 1 {
		<-answered
	}
}

func TestAnEditThatTheGameDoesNotReachInTimeIsNeverMade(t *testing.T) {
	t.Parallel()
	c := serve(t, newShipGame(t))
	before := c.game.Hash()
	const requests = 70
	statuses := make(chan int, requests)
	for range requests {
		r := c.request("edit", edit("inspect_test.Cargo", "crates", "9"))
		go func() {
			response, err := http.DefaultClient.Do(r)
			if err != nil {
				statuses <- 0
				return
			}
			defer response.Body.Close()
			statuses <- response.StatusCode
		}()
	}
	counts := map[int]int{}
	for range requests {
		counts[<-statuses]++
	}
	if counts[http.StatusServiceUnavailable] < 64 || counts[http.StatusServiceUnavailable]+counts[http.StatusTooManyRequests] != requests {
		t.Errorf("the statuses are %v", counts)
	}
	if must.OK(t, c.game.Step(0)); c.game.Hash() != before {
		t.Error("a refused edit was made later")
	}
}
