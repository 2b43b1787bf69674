package zone

import (
	"sync"
	"sync/atomic"
	"time"
)

// maxCached is more than there are zones, and bounds what odd input can pin.
const maxCached = 1024

type cache[K comparable] struct {
	zones sync.Map
	added atomic.Uint32
}

func (c *cache[K]) get(key K, build func(K) *Zone) *Zone {
	if z, ok := c.zones.Load(key); ok {
		return z.(*Zone)
	}
	if c.added.Add(1)%maxCached == 0 {
		c.zones.Clear()
	}
	z := build(key)
	c.zones.Store(key, z)
	return z
}

var (
	byLocation cache[*time.Location]
	byName     cache[string]
	newest     atomic.Pointer[Zone] // spares most programs, which use one zone, the map
)

// Of returns the table of a location. Nil is UTC.
func Of(location *time.Location) *Zone {
	if location == nil || location == time.UTC {
		return UTC
	}
	return cached(location)
}

func cached(location *time.Location) *Zone {
	if z := newest.Load(); z != nil && z.location == location {
		return z
	}
	return byLocation.get(location, func(location *time.Location) *Zone {
		z := tabulate(location)
		newest.Store(z)
		return z
	})
}
