package child

import "os/exec"

const sandboxProfile = `(version 1) (allow default) (deny file-write*)
(allow file-write* (subpath (param "FOLDER")) (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))`

// confine makes a command run in the system's sandbox, where it cannot change files outside a folder.
func confine(command *exec.Cmd, folder string) error {
	const sandbox = "/usr/bin/sandbox-exec"
	command.Args = append([]string{sandbox, "-p", sandboxProfile, "-D", "FOLDER=" + folder, command.Path}, command.Args[1:]...)
	command.Path = sandbox
	return nil
}
