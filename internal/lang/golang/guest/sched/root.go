package sched

// underStandard returns the name that a file has in this program's standard library, or else the file as it is.
//
// A toolchain that GOTOOLCHAIN has fetched is used through a link in ravel's cache. Go's build cache ignores
// that name, so a package may have been compiled through the link of the same name in another of ravel's caches.
func underStandard(file string) string {
	const linkPrefix = "/root-"
	standard := string(proc.Standard)
	link := lastIndex(standard, linkPrefix)
	if link < 0 {
		return file
	}
	at := lastIndex(file, standard[link:])
	if at < 0 {
		return file
	}
	return standard[:link] + file[at:]
}

func lastIndex(s, part string) int {
	at := len(s) - len(part)
	for at >= 0 && !hasPrefix(s[at:], part) {
		at--
	}
	return at
}
