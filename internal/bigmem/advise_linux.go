package bigmem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHugePages[T any](values []T) {
	start := unsafe.Pointer(&values[0])
	toPage := -uintptr(start) % uintptr(os.Getpagesize())
	// Advice that is not taken costs only speed.
	_ = unix.Madvise(unsafe.Slice((*byte)(start), uintptr(len(values))*unsafe.Sizeof(values[0]))[toPage:], unix.MADV_HUGEPAGE)
}
