package replay

import (
	"reflect"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

func FuzzEvent(f *testing.F) {
	for manager := range uint8(len(handlers)) {
		for info := range uint8(16) {
			f.Add(manager, info<<4, append([]byte{8: 1, 12: 1}, make([]byte, 90)...))
		}
	}
	f.Fuzz(func(t *testing.T, manager, info uint8, main []byte) {
		h := wal.Header{Previous: 8, Start: 16, End: 64, Manager: wal.Manager(manager), Info: info & 0xf0, Main: main}
		if !isEvent(&h) {
			return
		}
		var stored wal.Header
		readEvent(new(wal.Fields(appendEvent(nil, &h, main))), &stored)
		if !reflect.DeepEqual(stored, h) && len(main) > 0 {
			t.Errorf("%+v came back as %+v", h, stored)
		}
		_ = fault.Catch(func() { newState(start{checkpoint: h.Start}, 14+int(info%5), Target{Kind: AtName}).take(&h) }) // it may fail, but not panic
	})
}
