// Package wire defines the messages between a worker and whoever started it.
//
// The starter begins a job under a new id. The worker sends any number of
// Progress messages for it, and then one Done or Failed, unless it was cancelled.
package wire

import "github.com/jfrscope/jfrscope/internal/protocol"

// A Kind says what a message's body holds.
type Kind uint8

// The kinds.
const (
	Open      Kind = iota // a Load for the current slot, with a Blob per file; done with a protocol.Recording
	Stage                 // the same, but the recording goes into no slot yet
	Commit                // the protocol.Slot for the staged recording
	Swap                  // nothing
	Project               // a project.Project
	Ask                   // a protocol.Request; done with its answer
	Export                // a protocol.Export; done with one Blob
	Close                 // a protocol.Slot
	Summarize             // a list of store.ChunkTask in one Blob; done with a store.ChunkSummary for each
	Cancel                // nothing: the id names the job

	Progress // a protocol.Progress
	Done     // the job's result
	Failed   // the text to show
)

// A JobID ties replies to the message that began the job.
type JobID uint64

// A Message is what crosses the worker boundary, either way.
type Message struct {
	Job   JobID
	Kind  Kind
	Body  []byte
	Blobs []protocol.Handle // they travel beside the encoded bytes
}

// Load names the files to open.
type Load struct {
	Name   string // of them all; may be empty
	Files  []string
	Served bool // by the command
}

type envelope struct {
	Job  JobID
	Kind Kind
	Body []byte
}

// Encode returns all of m but its Blobs.
func (m Message) Encode() []byte { return protocol.Marshal(envelope{m.Job, m.Kind, m.Body}) }

// Decode is the reverse of Encode.
func Decode(data []byte, blobs []protocol.Handle) (Message, error) {
	var e envelope
	err := protocol.Unmarshal(data, &e)
	return Message{Job: e.Job, Kind: e.Kind, Body: e.Body, Blobs: blobs}, err
}
