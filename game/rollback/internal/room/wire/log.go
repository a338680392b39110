package wire

import (
	"encoding/binary"
	"sort"
)

// maxRuns is the most bytes of runs in one [Segment].
const maxRuns = 16 << 10

// nextRun decodes the first run: some ticks of empty input, or one tick with data. Ticks is 0 if the run is malformed.
func nextRun(runs []byte) (ticks uint64, data, rest []byte) {
	head, n := binary.Uvarint(runs)
	if n <= 0 {
		return 0, nil, nil
	}
	count, rest := head/2, runs[n:]
	if head%2 == 1 {
		return count, nil, rest
	}
	if count == 0 || count > uint64(min(MaxInput, len(rest))) {
		return 0, nil, nil
	}
	return 1, rest[:count], rest[count:]
}

// Log holds one seat's inputs up to a tick, without gaps. Ticks at which the seat is vacant count as empty inputs.
// Only inputs with data take memory. The zero value ends at tick 0.
type Log struct {
	last    uint64
	entries []logEntry // by rising tick; those before first have been trimmed
	first   int
	data    []byte
	// dropped is the newest tick that [Log.Merge] could not take because of a gap.
	dropped uint64
}

// logEntry is an input with data. Its bytes run from start to the start of the next entry.
type logEntry struct {
	tick  uint64
	start int
}

const logEntrySize = 16

// Last returns the newest tick in the log.
func (l *Log) Last() uint64 { return l.last }

// Ack returns the acknowledgement of what the log has received.
func (l *Log) Ack() Ack { return Ack{Last: l.last, Gap: l.dropped > l.last} }

// after returns the index of the first entry that is later than a tick.
func (l *Log) after(tick uint64) int {
	return l.first + sort.Search(len(l.entries)-l.first, func(i int) bool { return l.entries[l.first+i].tick > tick })
}

func (l *Log) start(i int) int {
	if i == len(l.entries) {
		return len(l.data)
	}
	return l.entries[i].start
}

func (l *Log) dataOf(i int) []byte {
	end := l.start(i + 1)
	return l.data[l.start(i):end:end]
}

// At returns the input of a tick, which is valid until the log changes. It is nil for a tick that the log does not hold.
func (l *Log) At(tick uint64) []byte {
	if i := l.after(tick) - 1; i >= l.first && l.entries[i].tick == tick {
		return l.dataOf(i)
	}
	return nil
}

// SizeAfter returns the bytes of memory that the inputs after a tick take.
func (l *Log) SizeAfter(tick uint64) int {
	i := l.after(tick)
	return len(l.data) - l.start(i) + logEntrySize*(len(l.entries)-i)
}

// Append adds the input of the next tick.
func (l *Log) Append(data []byte) {
	l.last++
	if len(data) > 0 {
		l.entries = append(l.entries, logEntry{l.last, len(l.data)})
		l.data = append(l.data, data...)
	}
}

// Pad adds empty inputs up to a tick, if the log ends before it.
func (l *Log) Pad(tick uint64) { l.last = max(l.last, tick) }

// Truncate removes the inputs after a tick.
func (l *Log) Truncate(tick uint64) {
	i := l.after(tick)
	l.data, l.entries = l.data[:l.start(i)], l.entries[:i]
	l.last, l.dropped = min(l.last, tick), 0
}

// Trim forgets the inputs up to a tick. It moves the others only once half of the log is unused, so it takes amortized constant time.
func (l *Log) Trim(tick uint64) {
	l.first = l.after(tick)
	unused := l.start(l.first)
	if unused == 0 || 2*unused < len(l.data) {
		return
	}
	l.data = l.data[:copy(l.data, l.data[unused:])]
	l.entries = l.entries[:copy(l.entries, l.entries[l.first:])]
	l.first = 0
	for i := range l.entries {
		l.entries[i].start -= unused
	}
}

// Merge adds those inputs of a decoded segment that are new, and returns the first new tick with data, or 0.
// It drops a segment that would leave a gap, and [Log.Ack] then asks the sender to go back.
func (l *Log) Merge(s *Segment) (firstData uint64) {
	if s.After > l.last {
		l.dropped = max(l.dropped, s.Last)
		return 0
	}
	for tick, runs := s.After, s.Runs; len(runs) > 0; {
		var ticks uint64
		var data []byte
		ticks, data, runs = nextRun(runs)
		if tick += ticks; tick <= l.last {
			continue
		}
		l.Pad(tick - 1)
		l.Append(data)
		if firstData == 0 && len(data) > 0 {
			firstData = tick
		}
	}
	return firstData
}

// appendRuns encodes the inputs after a tick, as many as surely fit in limit bytes, and returns the last tick that it encoded.
func (l *Log) appendRuns(buf []byte, after uint64, limit int) (_ []byte, last uint64) {
	const overhead = 2*binary.MaxVarintLen64 + 2 // the empty runs before and after an input, and its length
	limit += len(buf)
	appendEmpty := func(to uint64) {
		if to > after {
			buf = binary.AppendUvarint(buf, (to-after)*2+1)
		}
	}
	for i := l.after(after); i < len(l.entries); i++ {
		data := l.dataOf(i)
		if len(buf)+len(data)+overhead > limit {
			return buf, after
		}
		appendEmpty(l.entries[i].tick - 1)
		buf = append(binary.AppendUvarint(buf, uint64(len(data))*2), data...)
		after = l.entries[i].tick
	}
	appendEmpty(l.last)
	return buf, l.last
}

// oldestWithin returns the oldest tick such that the runs after it take about budget bytes at most.
func (l *Log) oldestWithin(budget int) uint64 {
	for i := len(l.entries) - 1; i >= l.first; i-- {
		if budget -= len(l.dataOf(i)) + 2; budget < 0 {
			return l.entries[i].tick
		}
	}
	return 0
}
