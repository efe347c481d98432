//go:build !linux

package bigmem

func adviseHugePages[T any]([]T) {}
