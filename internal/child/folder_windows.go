package child

// On Windows, the folders of a ravel that was killed stay until the system clears its temporary folder.

func claim(string) (release func()) { return func() {} }

func removeAbandoned(string) {}
