package events

// smallest keeps a page of the first entries among those it is offered.
type smallest struct {
	*order
	entries []entry
	full    bool // entries[pageSize-1] is the last that can still be on the page
	random  xorshift
}

func (s *smallest) offer(e *entry) {
	if s.full && s.compare(e, &s.entries[s.pageSize-1]) > 0 {
		return
	}
	s.entries = append(s.entries, e.kept())
	if len(s.entries) == 2*s.pageSize {
		s.trim()
	}
}

// trim drops all but the first page of entries, by quickselect.
func (s *smallest) trim() {
	if len(s.entries) <= s.pageSize {
		return
	}
	all, last := s.entries, s.pageSize-1
	for low, high := 0, len(all)-1; low < high; {
		pivot, i, j := all[low+s.random.below(high-low+1)], low, high
		for i <= j {
			for s.compare(&all[i], &pivot) < 0 {
				i++
			}
			for s.compare(&all[j], &pivot) > 0 {
				j--
			}
			if i <= j {
				all[i], all[j], i, j = all[j], all[i], i+1, j-1
			}
		}
		if j < last {
			low = i
		}
		if last < i {
			high = j
		}
	}
	s.entries, s.full = all[:s.pageSize], true
}

// A reservoir keeps an even sample of the entries it is offered.
type reservoir struct {
	size, seen int
	entries    []entry
	random     xorshift
}

func (r *reservoir) offer(e *entry) {
	r.seen++
	if len(r.entries) < r.size {
		r.entries = append(r.entries, e.kept())
	} else if place := r.random.below(r.seen); place < r.size {
		r.entries[place] = e.kept()
	}
}

// xorshift gives the same numbers on every run, so that a question always takes the same scans.
type xorshift uint64

func (x *xorshift) below(limit int) int {
	if *x == 0 {
		*x = 0x9e3779b97f4a7c15
	}
	*x ^= *x << 13
	*x ^= *x >> 7
	*x ^= *x << 17
	return int(uint64(*x) >> 32 * uint64(limit) >> 32)
}
