package sync

import "ravel/hook"

// ravelRangeFromElsewhere ranges over the map from another entry than its first, if the
// scheduler chooses so, and reports whether it did.
func (m *Map) ravelRangeFromElsewhere(f func(key, value any) bool) bool {
	var size uint64
	m.m.Range(func(_, _ any) bool { size++; return size < hook.MaxStarts })
	answer := hook.Call(hook.MapOrder, nil, nil, size, 1)
	if answer <= 1 {
		return false
	}
	var keys []any
	m.m.Range(func(key, _ any) bool { keys = append(keys, key); return true })
	for i := range uint64(len(keys)) {
		key := keys[(answer-1+i)%uint64(len(keys))]
		if value, ok := m.m.Load(key); ok && !f(key, value) {
			break
		}
	}
	return true
}
