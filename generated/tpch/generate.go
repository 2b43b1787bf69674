// Package tpch is what specialize generates for the TPC-H schema and its 22 queries.
package tpch

//go:generate go run github.com/pgspecialize/specialize/cmd/specialize generate
