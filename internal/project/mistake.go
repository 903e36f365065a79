package project

import "errors"

// A Mistake is a known mistake of the team's own.
type Mistake struct {
	ID string `json:"id"`
}

func (m *Mistake) Check() error {
	if m.ID == "" {
		return errors.New(`a known mistake needs an "id"`)
	}
	return nil
}
