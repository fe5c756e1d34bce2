package kernel

import "slices"

// A queue holds the runnable tasks under fifo order, the longest runnable first.
type queue struct {
	tasks []*Place
	hash  positionalHash
}

func (q *queue) push(task *Place) {
	q.hash.add(task.hash, int64(len(q.tasks)))
	q.tasks = append(q.tasks, task)
}

func (q *queue) pop() {
	q.hash.remove(q.tasks[0].hash, 0)
	q.hash.advance(1)
	q.tasks = q.tasks[1:]
}

func (q *queue) remove(task *Place) {
	rest := slices.DeleteFunc(q.tasks, func(p *Place) bool { return p == task })
	*q = queue{}
	for _, p := range rest {
		q.push(p)
	}
}
