package relay_test

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/game/rollback/relay"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

const (
	childEnvName = "DIORAMA_RELAY_CHILD"
	tickRate     = 60
	// inputSize is that of an analogue stick's change. Here each input holds the time at which it was submitted.
	inputSize = 6
)

// BenchmarkRooms holds rooms of two players at 60 Hz over loopback, for one second in each iteration. Use -benchtime 10x.
// The relay is a process of its own, so its CPU time and resident memory are its own. The delay runs from one client's
// Flush to the other's handler, so it includes both clients' sockets, and any wait of theirs for a core.
// Where confirmed-% is well under 100, the machine could not run both processes.
func BenchmarkRooms(b *testing.B) {
	sizes := []int{100, 250, 500, 1000}
	if testing.Short() {
		sizes = []int{10}
	}
	for _, protocol := range []string{"websocket", "quic"} {
		for _, rooms := range sizes {
			b.Run(fmt.Sprint(protocol, "/", rooms), func(b *testing.B) { measureRooms(b, protocol, rooms) })
		}
	}
}

func measureRooms(b *testing.B, protocol string, rooms int) {
	child := startRelay(b)
	defer child.stop()
	l := &load{network: &timedNetwork{Network: sockets.New(sockets.Config{})}}
	defer l.close()
	l.connect(b, child.url+"?transport="+protocol, rooms)
	l.play(2 * time.Second)

	l.network.takeDelays()
	cpuBefore, _ := child.usage()
	confirmedBefore := l.confirmed(b)
	for b.Loop() {
		l.play(time.Second)
	}
	cpu, resident := child.usage()
	delays := l.network.takeDelays()
	for extra := 0; len(delays) == 0; extra++ { // A busy machine may have forwarded nothing yet.
		if extra == 60 {
			b.Fatal("no input was forwarded")
		}
		l.play(time.Second)
		delays = l.network.takeDelays()
	}
	slices.Sort(delays)
	seconds := b.Elapsed().Seconds()
	b.ReportMetric((cpu-cpuBefore).Seconds()/seconds, "relay-cores")
	b.ReportMetric(float64((cpu-cpuBefore).Microseconds())/float64(len(delays)), "relay-µs/packet")
	b.ReportMetric(float64(resident)/(1<<20), "relay-MiB")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(100*float64(l.confirmed(b)-confirmedBefore)/(seconds*tickRate*float64(len(l.players))), "confirmed-%")
}

// load is the clients of all the rooms.
type load struct {
	network *timedNetwork
	players []*player
}

// connect fills the rooms a few at a time. Nobody says that it is ready, so no room starts yet.
func (l *load) connect(b *testing.B, relayURL string, rooms int) {
	const batch = 10
	wait := func(players []*player, phase room.Phase) {
		for start := time.Now(); slices.ContainsFunc(players, func(p *player) bool { return p.Phase() < phase }); time.Sleep(time.Millisecond) {
			for _, p := range players {
				if p.receive(); p.Err() != nil || time.Since(start) > time.Minute {
					b.Fatalf("a client is in phase %d, with the error %v", p.Phase(), p.Err())
				}
				p.Flush()
			}
		}
	}
	for made := 0; made < rooms; made += batch {
		var urls []string
		first := len(l.players)
		for range min(batch, rooms-made) {
			urls = append(urls, room.URL(relayURL, room.NewCode()))
			l.players = append(l.players, dial(l.network, urls[len(urls)-1], true))
		}
		wait(l.players[first:], room.Watching)
		for _, url := range urls {
			l.players = append(l.players, dial(l.network, url, false))
		}
		wait(l.players[first:], room.Watching)
	}
}

// play polls each client 60 times a second, spread evenly over each tick as unrelated players are.
func (l *load) play(d time.Duration) {
	var input [8]byte
	for polls, start := 0, time.Now(); time.Since(start) < d; time.Sleep(500 * time.Microsecond) {
		due := min(int(time.Since(start).Seconds()*tickRate*float64(len(l.players))), polls+len(l.players))
		for ; polls < due; polls++ {
			p := l.players[polls%len(l.players)]
			binary.LittleEndian.PutUint64(input[:], uint64(l.network.Now()))
			p.poll(input[:inputSize])
			p.Release(p.Confirmed())
		}
	}
}

func (l *load) confirmed(b *testing.B) (sum uint64) {
	for _, p := range l.players {
		if sum += p.Confirmed(); p.Err() != nil {
			b.Fatal(p.Err())
		}
	}
	return sum
}

func (l *load) close() {
	for _, p := range l.players {
		p.Close()
	}
}

// timedNetwork records how long ago the newest input of each arriving packet was submitted.
type timedNetwork struct {
	transport.Network
	mu     sync.Mutex
	delays []time.Duration
}

func (n *timedNetwork) Dial(url string, h transport.Handler) transport.Conn {
	return n.Network.Dial(url, &timedHandler{Handler: h, network: n})
}

func (n *timedNetwork) takeDelays() (delays []time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delays, n.delays = n.delays, nil
	return delays
}

type timedHandler struct {
	transport.Handler
	network *timedNetwork
	codec   wire.Codec
	newest  uint64
}

func (h *timedHandler) Message(data []byte) {
	h.measure(data)
	h.Handler.Message(data)
}

func (h *timedHandler) Datagram(data []byte) {
	h.measure(data)
	h.Handler.Datagram(data)
}

func (h *timedHandler) measure(data []byte) {
	p, ok := value(h.codec.Decode(data)).(*wire.Packet)
	if !ok || len(p.Segments) == 0 || p.Segments[0].Last <= h.newest || len(p.Segments[0].Runs) < inputSize {
		return
	}
	s := p.Segments[0]
	var submitted [8]byte
	copy(submitted[:], s.Runs[len(s.Runs)-inputSize:])
	delay := h.network.Now() - time.Duration(binary.LittleEndian.Uint64(submitted[:]))
	h.newest = s.Last
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	h.network.delays = append(h.network.delays, delay)
}

// childRelay is the process that runs [TestChildRelay].
type childRelay struct {
	url     string
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

func startRelay(b *testing.B) *childRelay {
	command := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^TestChildRelay$")
	command.Env, command.Stderr = append(os.Environ(), childEnvName+"=1"), os.Stderr
	c := &childRelay{command: command, in: value(command.StdinPipe()), out: bufio.NewReader(value(command.StdoutPipe()))}
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	value(fmt.Fscanln(c.out, &c.url))
	return c
}

// usage returns the relay's CPU time so far, and its resident memory in bytes.
func (c *childRelay) usage() (cpu time.Duration, resident int) {
	value(fmt.Fprintln(c.in))
	value(fmt.Fscanln(c.out, &cpu, &resident))
	return cpu, resident
}

func (c *childRelay) stop() {
	_ = c.in.Close()
	_ = c.command.Wait()
}

// TestChildRelay is not a test but the benchmark's relay. It prints its URL, and its usage for each line of input, until that ends.
func TestChildRelay(t *testing.T) {
	if os.Getenv(childEnvName) == "" {
		t.Skip("only BenchmarkRooms runs it")
	}
	// The timeout is long because the first rooms are not polled while the later ones connect.
	r := value(relay.Listen(relay.Config{Timeout: 5 * time.Minute, MaxQUIC: transport.DefaultMaxConnections}))
	defer r.Close()
	fmt.Println(r.URL())
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		var size, resident int
		value(fmt.Sscan(string(value(os.ReadFile("/proc/self/statm"))), &size, &resident))
		fmt.Println(usage.Utime.Nano()+usage.Stime.Nano(), resident*os.Getpagesize())
	}
}
