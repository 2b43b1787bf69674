// Package difftest holds the tests that compile queries, run them on every kind
// of source, and compare the answers with a real server's. See docs/testing.md.
package difftest
