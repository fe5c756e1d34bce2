package overlay

// fileEdits are for files, the working folder and the exit of the process.
func fileEdits() map[string]edit {
	read, write := plain("ReadFile"), plain("WriteFile")
	return map[string]edit{
		"os/file.go": all(
			enter("File.Write", "if f != nil && (f.pfd.Sysfd == 1 || f.pfd.Sysfd == 2) && "+
				"hook.Call(hook.Print, raw.Pointer(&b), nil, 0, uint64(f.pfd.Sysfd)) != 0 { return len(b), nil }; "+write),
			enterEach("File.Read File.ReadAt", read),
			enterEach("File.WriteAt Mkdir Rename", write),
			enter("OpenFile", "if flag == O_RDONLY { "+read+" } else { "+write+" }"),
			enter("Chdir", plain("Dirty")),
		),
		"os/file_unix.go":  enterEach("Truncate Remove Link Symlink", write),
		"os/file_posix.go": all(enter("File.Truncate", write), enter("File.Chdir", plain("Dirty"))),
		"os/path.go":       enter("RemoveAll", write),
		"os/stat.go":       enterEach("Stat Lstat", read),
		"os/dir.go":        enter("ReadDir", read),
		"os/proc.go":       enter("Exit", "hook.Call(hook.Exit, nil, nil, uint64(code), 0)"),
	}
}
