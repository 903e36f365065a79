package profile

// copyPaths makes the tree of samples that have no groups. That is the part of the namer's
// paths which they use, so three passes in order do, and no frame has to be looked up.
func (p *profile) copyPaths(samples []sample, names *namer, pathVotes []kindVote) error {
	const used = 1
	paths := names.paths.edges
	nodeOf := nodeLists.borrow(len(paths))
	defer nodeLists.giveBack(nodeOf)
	leaves := 0 // at least
	for i := range samples {
		path := names.pathOf[samples[i].stack]
		if nodeOf[path] != used && samples[i].leaf != allSymbol {
			leaves++
		}
		nodeOf[path] = used
	}
	count := 1
	for path := len(paths) - 1; path > 0; path-- {
		nodeOf[paths[path].parent] |= nodeOf[path]
		count += int(nodeOf[path])
	}
	if count+leaves > p.mostNodes {
		return errTooLarge
	}
	t := newTreeOf(count, leaves+leaves/4+8)
	nodeOf[root], count = root, 1
	for path := 1; path < len(paths); path++ {
		if nodeOf[path] == used {
			t.edges[count], t.votes[count] = edge{nodeOf[paths[path].parent], paths[path].symbol}, pathVotes[path]
			nodeOf[path] = nodeID(count)
			count++
		}
	}
	for i := range samples {
		s := &samples[i]
		s.node = nodeOf[names.pathOf[s.stack]]
		if s.leaf != allSymbol || s.node == root {
			s.node = t.addEnd(p.table, s, s.node, root)
		}
		t.self[s.node][now] += s.weight
		if len(t.edges) > p.mostNodes {
			return errTooLarge
		}
	}
	p.tree = t
	return nil
}

// newTreeOf returns a tree of so many blank nodes, which its hash table does not know, with room for more.
func newTreeOf(count, more int) *tree {
	t := &tree{trie: newTrie(more), self: make([]weights, count, count+more), votes: make([]kindVote, count, count+more)}
	t.edges = make([]edge, count, count+more)
	return t
}
