package hook

// What [ReadFile] or [WriteFile] does to the open file or os.Root that it is called on.
const (
	Uses   = iota // it only needs it to be open
	Moves         // it moves its offset
	Closes        //
)
