package engine

import "github.com/pgspecialize/specialize/runtime/internal/operators/exec"

func (r *Run) Inner() *exec.Run { return &r.run }
