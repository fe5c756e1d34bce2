package sched

import (
	"runtime"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/files"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A process for a real run reads its [wire.Setup], and then runs as under go test. It answers only if
// it is refused, with the bare words of the refusal.

// Only the runtime calls these.
var _, _ = prepareRealRun, refuseRealRun

//go:linkname prepareRealRun
func prepareRealRun() {
	proc.receive(&proc.Setup)
	withFiles(func() { files.Start(files.Config{Folder: string(proc.Folder)}) })
	interceptSystemCalls()
	if runtime.GOOS != "linux" { // where the kernel ends it with ravel
		goUnseen(endWithRavel)
	}
}

// endWithRavel ends the process once nobody could read an answer.
func endWithRavel() {
	const second = 1e9
	for {
		realSleep(second)
		move(wire.AnswerFile, []byte{0}, true)
	}
}

//go:linkname refuseRealRun
func refuseRealRun(what string) {
	move(wire.AnswerFile, unsafe.Slice(unsafe.StringData(what), len(what)), true)
	quit()
}
