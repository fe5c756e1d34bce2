package untested

var _ int = "text"
