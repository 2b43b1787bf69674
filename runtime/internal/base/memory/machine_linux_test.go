package memory

import (
	"testing"
	"testing/fstest"
)

func TestContainerSize(t *testing.T) {
	const machine = 1000
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   int64
	}{
		"none":               {"", nil, machine},
		"unlimited":          {"0::/\n", map[string]string{"memory.max": "max\n"}, machine},
		"above the machine":  {"0::/\n", map[string]string{"memory.max": "2000\n"}, machine},
		"tighter ancestor":   {"0::/a/b\n", map[string]string{"a/b/memory.max": "500\n", "a/memory.max": "300\n"}, 300},
		"version 1":          {"5:cpu:/b\n4:blkio,memory:/a\n", map[string]string{"memory/a/memory.limit_in_bytes": "200\n", "b/memory.max": "1"}, 200},
		"mounted at its own": {"4:memory:/docker/abc\n", map[string]string{"memory/memory.limit_in_bytes": "400\n"}, 400},
		"malformed":          {"nonsense\n0::/../..\n", map[string]string{"memory.max": "?"}, machine},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups)}}
		for path, text := range c.files {
			root["sys/fs/cgroup/"+path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := containerSize(root, machine); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
