package narrate

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// messages lists what a step sends and receives. The narrator is at the state before it.
// The receipts come first, as they have the keys of that state, and the sends have those of the next.
func (n *Narrator) messages(step int32) (messages []model.Message) {
	if n.traffic == nil {
		n.traffic = n.followMessages()
	}
	t := n.traffic[step]
	for _, m := range t.received {
		if m.sentAt < step {
			messages = append(messages, n.receipt(m, m.receivedAs))
		}
	}
	messages = append(messages, t.rekeyed...)
	for _, m := range t.sent {
		if slices.Contains(t.received, m) {
			messages = append(messages, n.sending(m, directKey), n.receipt(m, directKey))
		} else {
			messages = append(messages, n.sending(m, m.sentAs))
		}
	}
	return append(messages, n.handovers(step)...)
}

func (n *Narrator) sending(m *message, key string) model.Message {
	sent := model.Message{Event: model.Sent, Key: key, From: model.Party{Task: n.Place(m.sender)}}
	if c := n.callOf(m.wait); c.Op == hook.IO {
		sent.Text = text.Count(int(c.Size), "byte")
	} else {
		sent.Text = n.channel(c, m.kase)
	}
	return sent
}

func (n *Narrator) receipt(m *message, key string) model.Message {
	return model.Message{Event: model.Received, Key: key, To: n.party(m.receiver)}
}

// party names a task, or the library if the task is wholly that library's.
func (n *Narrator) party(task int32) model.Party {
	if n.unseen(task) {
		return model.Party{Node: shortName(n.run.Tasks[task].Library)}
	}
	return model.Party{Task: n.Place(task)}
}

// handovers lists the requests and answers that a trusted library carries within one step.
func (n *Narrator) handovers(step int32) (messages []model.Message) {
	actor := n.run.Steps[step].Task
	if actor == 0 || !n.call(actor).Trusted {
		return nil
	}
	c := n.call(actor)
	for _, r := range n.reachedTasks(step) {
		sent := model.Message{Event: model.Sent, Key: directKey, From: n.party(actor)}
		switch {
		case c.InUserCode:
			sent.Text = n.callee(&c.at)
		case n.run.Tasks[r.task].Handler:
			sent.Text = "request"
		case n.run.Tasks[actor].Handler:
			sent.Text = "response"
		}
		received := model.Message{Event: model.Received, Key: directKey, To: model.Party{Task: n.Place(r.task)}}
		messages = append(messages, sent, received)
	}
	return messages
}
