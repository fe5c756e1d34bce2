package model

import "context"

type statusKey struct{}

// WithStatus returns a context under which [ShowStatus] calls show.
func WithStatus(ctx context.Context, show func(string)) context.Context {
	return context.WithValue(ctx, statusKey{}, show)
}

// ShowStatus tells the user what a slow start is doing, such as a first build. "" clears it.
func ShowStatus(ctx context.Context, doing string) {
	if show, ok := ctx.Value(statusKey{}).(func(string)); ok {
		show(doing)
	}
}
