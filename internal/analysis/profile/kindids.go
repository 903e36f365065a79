package profile

// KindIDs lists the built-in kinds, as an export spells them.
func KindIDs() (ids []string) {
	for i := range kinds {
		ids = append(ids, kinds[i].id)
	}
	return ids
}
