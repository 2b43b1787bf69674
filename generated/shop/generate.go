// Package shop is what specialize generates for the sample in examples/shop.
package shop

//go:generate go run ../../cmd/specialize generate
