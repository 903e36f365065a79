package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Settings holds the recorder's settings as text, such as "20 ms" or "150/s",
// by modern type name and setting name. async-profiler keeps its own options
// under jdk.ActiveRecording. Treat it as read-only.
type Settings map[string]map[string]string

// Get returns a setting, or "" if it was not recorded.
func (s Settings) Get(eventType, name string) string { return s[eventType][name] }

// Span reads a setting such as "20 ms". Anything else is zero.
func (s Settings) Span(eventType, name string) protocol.Nanos {
	span, _ := time.ParseDuration(strings.ReplaceAll(s.Get(eventType, name), " ", ""))
	return protocol.Nanos(span)
}

// Settings returns the last value of each setting at or before the end of the
// selection's range, or its first value if the range ends before any.
func (r *Recording) Settings(ctx context.Context, selection protocol.Selection) (Settings, error) {
	changes, err := r.settingChanges(ctx)
	if err != nil {
		return nil, err
	}
	_, to := selection.Range.Bounds()
	settings := Settings{}
	for _, change := range changes {
		if selection.JVM != protocol.AllJVMs && selection.JVM != change.jvm {
			continue
		}
		if settings[change.eventType] == nil {
			settings[change.eventType] = map[string]string{}
		}
		if _, set := settings[change.eventType][change.name]; !set || change.at <= to {
			settings[change.eventType][change.name] = change.value
		}
	}
	return settings, nil
}

type settingKey struct {
	jvm             protocol.JVMID
	eventType, name string
}

type settingChange struct {
	settingKey
	value string
	at    protocol.Nanos
}

// settingChanges leaves out the repeats that every chunk starts with.
func (r *Recording) settingChanges(ctx context.Context) ([]settingChange, error) {
	type key struct{}
	return Remember(ctx, r, key{}, r.readSettingChanges)
}

func (r *Recording) readSettingChanges(ctx context.Context) ([]settingChange, error) {
	changes, current := []settingChange{}, map[settingKey]string{}
	err := r.Scan(ctx, Scope{Types: []string{"jdk.ActiveSetting"}}, func(b *Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		names := map[int64]string{}
		for _, t := range events.Data.EventTypes() {
			names[t.ID] = t.ModernName
		}
		slices.SortStableFunc(b.Rows, func(x, y int32) int { return cmp.Compare(b.Start[x], b.Start[y]) })
		for _, row := range b.Rows {
			event := events.At(int(row))
			key := settingKey{jvm: b.Chunk.JVM, eventType: names[event.Field("id").Int()], name: event.Field("name").Text()}
			value := event.Field("value").Text()
			if before, set := current[key]; !set || before != value {
				current[key] = value
				changes = append(changes, settingChange{settingKey: key, value: value, at: b.Start[row]})
			}
		}
		return nil
	})
	return changes, err
}
