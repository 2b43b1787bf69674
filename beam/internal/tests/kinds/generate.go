// Package kinds is what specialize generates for Beam from a table with a column of each Go type.
package kinds

//go:generate go -C ../../../.. run ./cmd/specialize generate --config beam/internal/tests/kinds/specialize.yaml
