package parser

import "errors"

var errLegacy = errors.New("it has format version 0.9, which is not supported")

// completeLegacyHeader fills in the size and clock of the format 0.9 chunk at
// offset, which are in its metadata record.
func (l *locator) completeLegacyHeader(_ *Header, _ int64) error { return errLegacy }

// convertLegacy returns a format 0.9 chunk in the modern layout, and what was lost.
func convertLegacy(_ []byte) ([]byte, []Damage, error) { return nil, nil, errLegacy }
