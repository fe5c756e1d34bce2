package model

// A Message is what a step does with one message: on a network, a channel or a connection.
//
// To get the messages in flight in a state, apply the Messages of the steps along any path to it.
// [Sent] adds one. The other events are of the oldest with the same Key, and do nothing if there is none.
type Message struct {
	Event MessageEvent `json:"event"`
	Key   string       `json:"key"`
	Text  string       `json:"text,omitempty"` // of one that is sent: its body, or what is known of it

	NewKey string `json:"newKey,omitempty"` // see [Rekeyed]

	// From is empty if the sender is the step's actor. On a receipt it is a hint: if messages with the Key come
	// from that party, only those count, and Skip of them are passed over. Only saved graphs of version 2 have a Skip.
	From Party `json:"from,omitzero"`
	Skip int   `json:"skip,omitempty"`
	// To is empty on a receipt if the receiver is the step's actor, and on a send if it is not yet known.
	To Party `json:"to,omitzero"`
}

// A Party sends or receives messages. At most one of its fields is set.
type Party struct {
	Task string `json:"task,omitempty"` // a place
	Node string `json:"node,omitempty"` // an address, or the name of a server or library
}

// MessageEvent is what becomes of a message in a step.
type MessageEvent string

// The events.
const (
	Sent     MessageEvent = "sent"
	Received MessageEvent = "received"
	Lost     MessageEvent = "lost"
	Queued   MessageEvent = "queued" // it arrives in an inbox, and goes on under the Key of the step's next send
	Left     MessageEvent = "left"   // undoes the step's receipt, as the receiver has left the message on its way

	// Rekeyed gives NewKey to all the messages with the Key. Such events in a row take effect at once.
	Rekeyed MessageEvent = "rekeyed"
)

// Delivers reports whether a step begins with the arrival of a message at a node, or with its loss there.
func (s *Step) Delivers() bool {
	return len(s.Messages) > 0 && s.Messages[0].Event != Sent && s.Messages[0].To.Node != ""
}
