package driver

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/outdir"
	"github.com/pgspecialize/specialize/gen/internal/templates"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// Init starts a package in the working folder, from a source's schema or, if
// its Location is empty, from an example. It returns what to tell the user.
func Init(ctx context.Context, source Source) (string, error) {
	names := []string{"specialize.yaml", "schema.sql", "queries.sql", "generate.go"}
	for _, name := range names {
		if exists(name) {
			return "", fmt.Errorf("%s already exists: init starts a new package, and overwrites nothing", name)
		}
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	goMod := nearestGoMod(dir)
	data := templates.Data{Package: packageName(dir), Command: "specialize"}
	if strings.Contains(goMod, gocode.Module+"/cmd/specialize") {
		data.Command = "go tool specialize"
	}
	var schema string
	if source.Location != "" {
		schema, data.Table, err = startingPoint(ctx, source)
		if err != nil {
			return "", err
		}
	}
	var changes []outdir.Change
	for _, name := range names {
		text, err := templates.Render(name, data)
		if err != nil {
			return "", err
		}
		if name == "schema.sql" && schema != "" {
			text = []byte(schema)
		}
		changes = append(changes, outdir.Change{Path: name, New: text})
	}
	return "Wrote " + strings.Join(names, ", ") + ". Next:\n" + nextSteps(goMod), outdir.Apply(changes)
}

// startingPoint returns a source's schema, and a table for the example query.
func startingPoint(ctx context.Context, source Source) (schema, table string, err error) {
	schema, err = Schema(ctx, source)
	if err != nil {
		return "", "", err
	}
	cat, err := catalogOf(&runflags.Inspection{Schema: schema})
	if err != nil {
		return "", "", err
	}
	for _, candidate := range cat.Tables() {
		if candidate.View == nil && candidate.Unusable == "" {
			return schema, candidate.QuotedName(), nil
		}
	}
	return "", "", errors.New("the source has no tables")
}

func nextSteps(goMod string) string {
	steps := ""
	if goMod == "" {
		steps += "  go mod init MODULE\n"
	}
	if !strings.Contains(goMod, gocode.Module) {
		return steps + toolchain.RequireSteps + "  go generate\nCHECKOUT is the folder of specialize's source: a checkout, or an unpacked release.\n"
	}
	return steps + "  go generate\n"
}

// nearestGoMod returns the text of the go.mod that governs dir, if any does.
func nearestGoMod(dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil && dir != filepath.Dir(dir) {
		return nearestGoMod(filepath.Dir(dir))
	}
	return string(text)
}

// packageName returns the name of the package in dir, or one made from dir's own.
func packageName(dir string) string {
	entries, _ := os.ReadDir(dir) // it may have yet to be made
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			tree, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly|parser.ParseComments)
			if err == nil && !isIgnored(tree) {
				return tree.Name.Name
			}
		}
	}
	name := regexp.MustCompile(`[^a-z0-9]`).ReplaceAllString(strings.ToLower(filepath.Base(dir)), "")
	if !token.IsIdentifier(name) || name == "main" {
		return "reports"
	}
	return name
}

// isIgnored reports whether a file is a program for go run, which is no part of its folder's package.
func isIgnored(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool { return group.List[0].Text == "//go:build ignore" })
}
