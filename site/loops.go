package site

import "slices"

// A region is one basic block, or regions in a row. Within a row all jumps go
// forwards, but for those to its header, which make it a loop.
type region struct {
	header int   // the first basic block
	blocks []int // all of them, ascending
	inner  []region
	isLoop bool
}

func (r *region) has(block int) bool {
	_, found := slices.BinarySearch(r.blocks, block)
	return found
}

// regions returns the whole function as a region.
func (f *function) regions() region {
	all := make([]int, len(f.blocks))
	for i := range all {
		all[i] = i
	}
	return f.regionOf(all, 0)
}

func (f *function) regionOf(blocks []int, header int) region {
	whole := region{header: header, blocks: blocks}
	predecessors := map[int][]int{}
	for _, block := range blocks {
		for _, next := range f.blocks[block].successors {
			predecessors[next] = append(predecessors[next], block)
		}
	}
	whole.isLoop = len(predecessors[header]) > 0
	delete(predecessors, header)
	for _, component := range components(append([]int{header}, blocks...), predecessors) {
		inner := region{header: component[0], blocks: component}
		if len(component) > 1 || slices.Contains(predecessors[inner.header], inner.header) {
			inner = f.regionOf(component, f.headerOf(&inner, predecessors))
		}
		whole.inner = append(whole.inner, inner)
	}
	return whole
}

// headerOf returns where a loop is entered. A goto can enter it in more places, which then become entries.
func (f *function) headerOf(loop *region, predecessors map[int][]int) int {
	entered := slices.DeleteFunc(slices.Clone(loop.blocks), func(block int) bool {
		return !slices.ContainsFunc(predecessors[block], func(from int) bool { return !loop.has(from) })
	})
	if len(entered) == 0 {
		return loop.blocks[0]
	}
	for _, block := range entered[1:] {
		f.blocks[block].isEntry = true
	}
	return entered[0]
}

// components returns the strongly connected components, each in ascending order, by Tarjan's algorithm. As it follows
// edges backwards, a component comes after all that lead to it, and otherwise in the order of its blocks.
func components(blocks []int, predecessors map[int][]int) (all [][]int) {
	const done = 1 << 30
	var open []int
	lowest := map[int]int{} // by visited block: the earliest place in open that it leads to
	var visit func(block int) int
	visit = func(block int) int {
		if known, visited := lowest[block]; visited {
			return known
		}
		place := len(open)
		open, lowest[block] = append(open, block), place
		for _, from := range predecessors[block] {
			lowest[block] = min(lowest[block], visit(from))
		}
		if lowest[block] == place {
			component := slices.Sorted(slices.Values(open[place:]))
			for _, member := range component {
				lowest[member] = done
			}
			all, open = append(all, component), open[:place]
		}
		return lowest[block]
	}
	for _, block := range blocks {
		visit(block)
	}
	return all
}
