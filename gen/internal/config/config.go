// Package config reads specialize.yaml.
package config

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// Config describes one generated package. Its paths can be opened as they are.
type Config struct {
	Dir             string // holds the file
	Schema, Queries []string
	Skip            []string // names of queries
	Package         string
	Out, Profiles   string
	Beam            bool // whether to write a PTransform for each query
	Shards          int  // about how many a fleet has, or zero
}

// Load reads a config file, and reports all that is wrong with it.
func Load(path string) (*Config, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: run `specialize init` to start one, or name another with --config", path)
	} else if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	r := &reader{file: &diag.File{Name: path, Text: string(text)}, dir: filepath.Dir(path)}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, r.file.At(0).Errorf("want the keys version, schema and package")
	}
	config := r.read(document.Content[0])
	return config, errors.Join(r.errs...)
}

type reader struct {
	file *diag.File
	dir  string
	errs []error
}

func (r *reader) read(mapping *yaml.Node) *Config {
	c := &Config{Dir: r.dir, Out: r.dir, Profiles: filepath.Join(r.dir, "profiles")}
	keys := map[string]func(*yaml.Node){
		"version": func(n *yaml.Node) {
			if n.Value != "1" {
				r.fail(n, "version %q is not supported: this specialize reads version 1", n.Value)
			}
		},
		"package": func(n *yaml.Node) {
			c.Package = n.Value
			if !token.IsIdentifier(n.Value) || n.Value == "_" {
				r.fail(n, "%q is not a Go package name", n.Value)
			}
		},
		"schema": func(n *yaml.Node) {
			c.Schema = r.paths(n)
			if len(c.Schema) == 0 {
				r.fail(n, "schema lists no file")
			}
		},
		"queries": func(n *yaml.Node) { c.Queries = r.paths(n) },
		"skip": func(n *yaml.Node) {
			if n.Decode(&c.Skip) != nil {
				r.fail(n, "want a list of queries' names")
			}
		},
		"beam": func(n *yaml.Node) {
			if n.Decode(&c.Beam) != nil {
				r.fail(n, "want true or false")
			}
		},
		"shards": func(n *yaml.Node) {
			if n.Decode(&c.Shards) != nil || c.Shards < 1 {
				r.fail(n, "want a whole number, at least 1")
			}
		},
		"out":      func(n *yaml.Node) { c.Out = r.path(n) },
		"profiles": func(n *yaml.Node) { c.Profiles = r.path(n) },
	}
	seen := map[string]bool{}
	for entry := range slices.Chunk(mapping.Content, 2) {
		switch key := entry[0]; {
		case keys[key.Value] == nil:
			r.fail(key, "unknown key %q%s", key.Value, suggest.Hint(key.Value, slices.Sorted(maps.Keys(keys))))
		case seen[key.Value]:
			r.fail(key, "key %q is given twice", key.Value)
		default:
			seen[key.Value] = true
			keys[key.Value](entry[1])
		}
	}
	for _, required := range []string{"version", "schema", "package"} {
		if !seen[required] {
			r.fail(mapping, "key %q is missing", required)
		}
	}
	return c
}

// paths reads a list of paths, or a single one.
func (r *reader) paths(node *yaml.Node) []string {
	if node.Tag == "!!null" {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []string{r.path(node)}
	}
	var paths []string
	for _, item := range node.Content {
		paths = append(paths, r.path(item))
	}
	return paths
}

func (r *reader) path(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		r.fail(node, "want a path")
	}
	if filepath.IsAbs(node.Value) {
		return node.Value
	}
	return filepath.Join(r.dir, node.Value)
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	offset := node.Column - 1
	for i, line := range strings.SplitAfter(r.file.Text, "\n") {
		if i < node.Line-1 {
			offset += len(line)
		}
	}
	r.errs = append(r.errs, r.file.At(offset).Errorf(format, args...))
}
