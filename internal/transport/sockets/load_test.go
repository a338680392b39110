//go:build unix

package sockets_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

const (
	loadRate    = 60
	loadPacket  = 32
	loadEnvName = "DIORAMA_LOAD" // tells a child process the URL and the number of connections
)

// roundTrips counts datagrams by the latest round trip that their sender has seen, in milliseconds.
type roundTrips [2000]atomic.Int64

func (r *roundTrips) count() (total int64) {
	for i := range r {
		total += r[i].Load()
	}
	return total
}

// percentile returns the whole milliseconds that a share of the round trips stayed under.
func (r *roundTrips) percentile(percent int64) float64 {
	ms := 0
	for left := r.count() * percent / 100; left > 0; ms++ {
		left -= r[ms].Load()
	}
	return float64(ms)
}

// countingEcho sends each datagram back. A datagram starts with the time at which it was sent, and the latest round trip.
type countingEcho struct {
	echo
	trips *roundTrips
}

func (e countingEcho) Datagram(d []byte) {
	e.trips[min(binary.LittleEndian.Uint64(d[8:])/1e6, uint64(len(e.trips)-1))].Add(1)
	e.SendDatagram(d)
}

// BenchmarkListenerUnderLoad echoes 60 small datagrams a second on each connection, for one second in each iteration.
// The clients are another process, so the figures are the listener's own. Where received-% is well under 100, the machine
// could not run both processes; and an overloaded WebSocket sends datagrams in batches, which makes each one cheaper.
func BenchmarkListenerUnderLoad(b *testing.B) {
	for _, protocol := range []string{"websocket", "quic"} {
		for _, conns := range []int{200, 500, 1000, 2000} {
			if conns == 200 || !testing.Short() {
				b.Run(fmt.Sprint(protocol, "/", conns), func(b *testing.B) { measureLoad(b, protocol, conns) })
			}
		}
	}
}

func measureLoad(b *testing.B, protocol string, conns int) {
	var trips roundTrips
	idle := memoryInUse()
	l := value(sockets.New(sockets.Config{MaxQUIC: conns}).Listen("", func(c transport.Conn) transport.Handler { return countingEcho{echo{c}, &trips} }))
	defer l.Close()
	clients := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^TestLoadClients$")
	clients.Env, clients.Stderr = append(os.Environ(), fmt.Sprintf("%s=%s/?transport=%s %d", loadEnvName, l.URL(), protocol, conns)), os.Stderr
	stop := value(clients.StdinPipe())
	if err := clients.Start(); err != nil {
		b.Fatal(err)
	}
	for start := time.Now(); trips.count() < int64(conns*loadRate/2); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			b.Fatal("the clients did not start to send")
		}
	}
	memory := memoryInUse() - idle
	time.Sleep(time.Second) // the packets that the collection held up drain

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range trips {
		trips[i].Store(0)
	}
	cpu := cpuTime()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	cpu = cpuTime() - cpu
	count := float64(trips.count())
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(cpu.Microseconds())/count, "cpu-µs/echo")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/count, "allocs/echo")
	b.ReportMetric(cpu.Seconds()/b.Elapsed().Seconds(), "cores")
	b.ReportMetric(100*count/(b.Elapsed().Seconds()*float64(conns*loadRate)), "received-%")
	b.ReportMetric(trips.percentile(50), "p50-ms")
	b.ReportMetric(trips.percentile(99), "p99-ms")
	b.ReportMetric(float64(memory)/float64(conns)/1024, "KiB/conn")

	_ = stop.Close()
	if err := clients.Wait(); err != nil {
		b.Fatal(err)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func memoryInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

// loadClient reports its first message, and ends the process if its connection fails.
type loadClient struct {
	transport.Conn
	network   transport.Network
	connected chan<- struct{}
	roundTrip atomic.Uint64
}

func (c *loadClient) Message([]byte) { c.connected <- struct{}{} }

func (c *loadClient) Datagram(d []byte) {
	c.roundTrip.Store(uint64(c.network.Now()) - binary.LittleEndian.Uint64(d))
}

func (c *loadClient) Closed(err error) {
	fmt.Fprintln(os.Stderr, "a client's connection closed:", err)
	os.Exit(1)
}

// TestLoadClients is not a test but the benchmark's child process. It sends until its standard input closes.
func TestLoadClients(t *testing.T) {
	var url string
	var count int
	if _, err := fmt.Sscan(os.Getenv(loadEnvName), &url, &count); err != nil {
		t.Skip("only BenchmarkListenerUnderLoad runs it")
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		syscall.Exit(0) // package testing turns os.Exit(0) into a panic
	}()
	n, connected := sockets.NewPatient(sockets.Config{}), make(chan struct{}, 1)
	conns := make([]loadClient, count)
	for i := range conns {
		conns[i].network, conns[i].connected = n, connected
		conns[i].Conn = n.Dial(url, &conns[i])
		conns[i].Send(nil)
		<-connected
	}
	// The packets are spread evenly over each tick, as those of unrelated players are.
	packet := make([]byte, loadPacket)
	for sent, start := 0, time.Now(); ; time.Sleep(time.Millisecond) {
		for due := int(time.Since(start).Seconds() * float64(count*loadRate)); sent < due; sent++ {
			c := &conns[sent%count]
			binary.LittleEndian.PutUint64(packet, uint64(n.Now()))
			binary.LittleEndian.PutUint64(packet[8:], c.roundTrip.Load())
			c.SendDatagram(packet)
		}
	}
}
