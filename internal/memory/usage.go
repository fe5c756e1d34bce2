package memory

import (
	"fmt"
	"os"
	"runtime/metrics"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Heap returns the bytes in this process's objects and stacks, garbage included.
func Heap() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// Resident returns the bytes that one process holds, or 0 if it has ended.
func Resident(pid int) uint64 {
	info, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	if err != nil {
		return 0
	}
	return info.RSS
}

// OfProcess returns the resident bytes of a process and, on Linux, of its descendants.
func OfProcess(pid int) uint64 {
	total := Resident(pid)
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	for word := range strings.FieldsSeq(string(children)) {
		if child, err := strconv.Atoi(word); err == nil {
			total += OfProcess(child)
		}
	}
	return total
}
