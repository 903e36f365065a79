package threadtime

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/ranks"
)

// HotSpot's sampler goes round the list of threads. At each tick it goes on until it has
// five threads in Java code, or one in native code, or has passed all. So it looks at each
// thread once a round, and a sample stands for the length of a round, not for a period:
// with twenty threads in native code, that is twenty periods. The list is in the order
// in which the threads started, so the samples show where each round ends.

const (
	javaSamplesPerTick = 5
	defaultPeriod      = 20 * millisecond
	// A round's length is the mean of this many on either side. Its own is left
	// out, as a round is longer just because the thread was found in it.
	roundsAround = 3
)

// A tick is the samples of one period.
type tick struct {
	first, count int            // of the samples
	length       protocol.Nanos // until the next one
	endsRound    bool
}

// readHotSpot keeps the wanted samples, or all if that is nil.
func (b *builder) readHotSpot(name string, wanted func(slice) bool) {
	recorded, perTick := Running, javaSamplesPerTick
	if name == nativeSample {
		recorded, perTick = Native, 1
	}
	period := min(b.settings.Span(name, "period"), longestPeriod)
	if period <= 0 {
		period = defaultPeriod
	}
	first := len(b.slices)
	scope := store.Scope{Types: []string{name}, Stacks: true, Skip: func(c *store.Chunk, _ string) bool { return c.Producer != store.JVM }}
	b.scan(scope, func(batch *store.Batch) error {
		for _, row := range batch.Rows {
			b.addSample(batch, row, batch.Start[row], period, recorded)
		}
		return nil
	})
	samples := b.slices[first:]
	b.sortByTime(samples)
	weighByRounds(samples, b.ticksOf(samples, period, perTick))
	if wanted != nil {
		b.slices = b.slices[:first+len(slices.DeleteFunc(samples, func(s slice) bool { return !wanted(s) }))]
	}
}

func (b *builder) ticksOf(samples []slice, period protocol.Nanos, perTick int) []tick {
	ticks := make([]tick, 0, len(samples))
	for i := range samples {
		last := len(ticks) - 1
		if last >= 0 && ticks[last].count < perTick && samples[i].at-samples[i-1].at < period/2 {
			ticks[last].count++
		} else {
			ticks = append(ticks, tick{first: i, count: 1})
		}
	}
	// The sampler sleeps for a period after its work, so a tick takes a little longer than that.
	usual := make([]protocol.Nanos, 0, len(ticks))
	for i := range max(len(ticks)-1, 0) {
		from, to := samples[ticks[i].first].at, samples[ticks[i+1].first].at
		ticks[i].length = to - from - b.pauses.within(from, to)
		if ticks[i].length < period*7/4 {
			usual = append(usual, ticks[i].length)
		}
	}
	typical := period
	if len(usual) > 0 {
		typical = max(period, ranks.Nth(usual, len(usual)/2))
	}
	// If nearly every tick finds a thread, a long gap means that the sampler was late, and not that it found none.
	alwaysFinds := len(usual) >= len(ticks)*4/5
	ends := b.roundEnds(samples)
	for i := range ticks {
		t := &ticks[i]
		missed := t.length > period*7/4 && (!alwaysFinds || t.length > 4*period)
		if missed || i == len(ticks)-1 {
			t.length = typical
		}
		t.endsRound = missed || t.count < perTick || slices.Contains(ends[t.first:t.first+t.count], true)
	}
	return ticks
}

// roundEnds marks the samples after which the sampler went back to the start of its list.
// Old JDKs keep the list the other way round, and thread ids need not rise on every system,
// so it takes the order that explains the samples in the fewest rounds.
func (b *builder) roundEnds(samples []slice) []bool {
	const orders = 4
	var counts [orders]int
	turns, ends := make([][orders]bool, len(samples)), make([]bool, len(samples))
	threads := &b.rec.Threads
	for i := 1; i < len(samples); i++ {
		before, after := samples[i-1].thread, samples[i].thread
		javaBefore, osBefore := threads.IDs(before)
		javaAfter, osAfter := threads.IDs(after)
		// A virtual thread has the place of its carrier, which is not recorded. Carriers start late.
		switch {
		case threads.IsVirtual(before):
			turns[i-1] = [orders]bool{true, true, true, true}
		case !threads.IsVirtual(after):
			turns[i-1] = [orders]bool{osAfter <= osBefore, javaAfter <= javaBefore, osAfter >= osBefore, javaAfter >= javaBefore}
		}
		for order, turned := range turns[i-1] {
			if turned {
				counts[order]++
			}
		}
	}
	best := slices.Index(counts[:], slices.Min(counts[:]))
	for i := range ends {
		ends[i] = turns[i][best]
	}
	return ends
}

func weighByRounds(samples []slice, ticks []tick) {
	type round struct {
		firstTick, endTick int
		length             protocol.Nanos
	}
	rounds := make([]round, 1, len(ticks)+1)
	for i, t := range ticks {
		current := &rounds[len(rounds)-1]
		current.endTick, current.length = i+1, current.length+t.length
		if t.endsRound && i+1 < len(ticks) {
			rounds = append(rounds, round{firstTick: i + 1})
		}
	}
	for i, own := range rounds {
		around := rounds[max(0, i-roundsAround):min(len(rounds), i+roundsAround+1)]
		weight := own.length
		if len(around) > 1 {
			weight = -own.length
			for _, r := range around {
				weight += r.length
			}
			weight /= protocol.Nanos(len(around) - 1)
		}
		for _, t := range ticks[own.firstTick:own.endTick] {
			for k := range t.count {
				samples[t.first+k].weight = max(weight, 1)
			}
		}
	}
}
