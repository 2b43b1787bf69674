package prism

import (
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness" // makes metricIDs first
)

// metricIDs is a harness.shortIDCache, as it is in beamVersion.
//
//go:linkname metricIDs github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness.defaultShortIDCache
var metricIDs *struct {
	_    sync.Mutex
	_, _ unsafe.Pointer
	last int64
}

// Every worker numbers its metrics from one, while Prism keeps one table for
// all, and fails a job whose workers mean different things by a number.
func init() {
	if core.SdkVersion == beamVersion {
		metricIDs.last = rand.Int64N(1 << 62)
	}
}
