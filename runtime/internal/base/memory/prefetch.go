package memory

import "unsafe"

// prefetchSpan is how many bytes prefetch starts to bring into the cache.
const prefetchSpan = 256

// PrefetchAhead is told of each record that is written to a stream. The processor
// follows a few streams by itself, but not one for every partition.
func PrefetchAhead(record Address, size int) {
	if int(record%prefetchSpan) < size {
		prefetch(record + prefetchSpan)
	}
}

// Prefetch starts to bring the first of some bytes into the processor's cache.
func Prefetch(bytes []byte) { prefetch(AddressOf(unsafe.Pointer(unsafe.SliceData(bytes)))) }
