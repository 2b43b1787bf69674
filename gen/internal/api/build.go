package api

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

const buildFile = "specialize.build.go"

// buildConstant returns the name of the hash by which the tasks of a fleet know that they run the same code.
func (w *writer) buildConstant() gocode.Expr {
	if w.buildName == "" {
		w.buildName = w.names.Unique("buildHash")
	}
	return gocode.Name(w.buildName)
}

// addBuildFile declares that hash, of all the other files.
func (w *writer) addBuildFile(texts map[string][]byte) (err error) {
	if w.buildName == "" {
		return nil
	}
	hash := sha256.New()
	fmt.Fprintln(hash, w.RuntimeHash)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		hash.Write(texts[name])
	}
	file := w.newFile(buildFile)
	file.Var(w.buildName+" tells this code's batches from any other's.", w.buildName, gocode.String(fmt.Sprintf("%x", hash.Sum(nil)[:16])))
	texts[buildFile], err = file.Render()
	return err
}
