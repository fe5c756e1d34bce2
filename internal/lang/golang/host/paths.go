package host

// SourcePath returns the path of a file that a step has named, or "". Pages use it to show source text.
func (m *machine) SourcePath(name string) string { return m.model.sources.Path(name) }
