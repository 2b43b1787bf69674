package cluster

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// This file finds the tables whose heap is not what a server would return.

// markElsewhere marks the tables whose rows an extension has moved.
func (s *snapshot) markElsewhere() {
	for oid := range s.catalog.Distributed() {
		if class := s.catalog.Relation(oid); class != nil {
			s.describe(class).Elsewhere = fault.Newf(fault.FeatureNotSupported,
				"Citus keeps its rows in shards: query the coordinator, or a dump made through it")
		}
	}
	if !slices.ContainsFunc(s.catalog.Relations, func(class *syscat.Class) bool { return schema.IsCompressedChunk(class.Name) }) {
		return
	}
	var tables []*schema.Table
	for _, class := range s.catalog.Relations {
		tables = append(tables, s.describe(class))
	}
	schema.MarkCompressed(tables)
}

// checkPolicies raises an error if row security would filter what a view reads.
func (s *snapshot) checkPolicies() {
	for _, read := range s.query.ViewReads {
		view, class := s.classes[read.View], s.classes[read.Table]
		if view != nil && view.Kind == syscat.View && class != nil && class.Access.Enabled {
			fault.Check(read.Refusal(s.catalog.Roles().Check(view.Access, class.Access)))
		}
	}
}
