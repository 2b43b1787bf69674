//go:build !invariants && !race

package invariants

// Enabled is true under the invariants build tag and the race detector.
const Enabled = false
