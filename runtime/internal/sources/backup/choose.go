package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// Request chooses a backup, and a moment.
type Request struct {
	Stanza, Label     string
	Archives, Parents []string // their locations
	Target            replay.Target
}

// IsZero reports whether the request asks for nothing that only a cluster's files can give.
func (r Request) IsZero() bool {
	return r.Stanza == "" && r.Label == "" && r.Archives == nil && r.Parents == nil && r.Target == replay.Target{}
}

// Cluster returns the cluster at the moment asked for, from the newest backup that can answer for it.
// Indexing the log takes about as much memory as is given, or with zero, the default.
func (c *Collection) Cluster(ctx context.Context, request Request, memory int64) (syscat.Cluster, error) {
	candidates, err := c.candidates(request)
	if err != nil {
		return syscat.Cluster{}, err
	}
	var refusal *replay.Unsuitable
	var horizon wal.LSN
	for _, b := range slices.Backward(candidates) {
		recovery, err := c.recovery(b, request)
		if err != nil {
			return syscat.Cluster{}, err
		}
		recovery.Memory, recovery.Horizon = memory, horizon
		cluster, err := recovery.Run(ctx)
		unsuitable, ok := errors.AsType[*replay.Unsuitable](err)
		switch kind := request.Target.Kind; {
		case !ok, unsuitable.Searched && (kind == replay.AtTime || kind == replay.AtLSN):
			return cluster, err
		case !unsuitable.Searched:
			refusal = unsuitable
		case refusal == nil:
			refusal, horizon = unsuitable, b.end
		case horizon != 0:
			refusal.Reason, horizon = strings.TrimSuffix(refusal.Reason, norEarlier)+norEarlier, b.end
		}
	}
	return syscat.Cluster{}, refusal
}

const norEarlier = "; nor is it in that of an earlier backup"

func (c *Collection) chooseStanza(name string) (string, error) {
	switch slices.Sort(c.stanzas); {
	case c.stanzas == nil, slices.Contains(c.stanzas, name):
		return name, nil
	case name != "":
		return "", fmt.Errorf("%s has no stanza or server %q%s: choose one of %s with --stanza",
			c.root, name, suggest.Hint(name, c.stanzas), strings.Join(c.stanzas, ", "))
	case len(c.stanzas) > 1:
		return "", fmt.Errorf("%s has the backups of several clusters: choose one of %s with --stanza", c.root, strings.Join(c.stanzas, ", "))
	}
	return c.stanzas[0], nil
}

// candidates returns at least one backup, oldest first.
func (c *Collection) candidates(request Request) ([]Backup, error) {
	if c.stanzas == nil && request.Stanza+request.Label != "" {
		return nil, fmt.Errorf("%s is not a repository of backups, so --stanza and --backup have nothing to choose", c.root)
	}
	stanza, err := c.chooseStanza(request.Stanza)
	if err != nil {
		return nil, err
	}
	backups, err := c.backups(stanza)
	if err != nil {
		return nil, err
	} else if len(backups) == 0 {
		return nil, fmt.Errorf("%s has no finished backup of %s", c.root, stanza)
	}
	if request.Label != "" {
		i := slices.IndexFunc(backups, func(b Backup) bool { return b.Label == request.Label })
		if i < 0 {
			return nil, fmt.Errorf("%s has no finished backup %q of %s: the newest is %s, and `specialize backups` lists them all",
				c.root, request.Label, stanza, backups[len(backups)-1].Label)
		}
		return backups[i : i+1], nil
	}
	target := request.Target
	endsAfter := func(b Backup) bool {
		return target.Kind == replay.AtTime && b.Stop.After(target.Time) || target.Kind == replay.AtLSN && b.end > target.LSN
	}
	// A repository records an end that is a little late, so only replay can refuse the oldest.
	return append(backups[:1:1], slices.DeleteFunc(backups[1:], endsAfter)...), nil
}

func (c *Collection) recovery(b Backup, request Request) (replay.Recovery, error) {
	dir, err := b.open()
	if err == nil {
		dir, err = c.withParents(dir, request.Parents)
	}
	archives, archivesErr := c.archives(request)
	return replay.Recovery{Dir: dir, Name: b.Label, Archives: append(archives, b.archives...), Target: request.Target, Cache: b.cache},
		cmp.Or(err, archivesErr)
}

func (c *Collection) archives(request Request) (places []wal.Place, _ error) {
	for _, location := range request.Archives {
		folder, err := c.Locate(location)
		if err != nil {
			return nil, err
		}
		if folder.Exists() && isOtherTar(folder) {
			folder = files.Path{System: c.tar(folder)}
		}
		places = append(places, wal.Place{Folder: folder, Sealed: true, Required: true})
	}
	return places, nil
}

func (c *Collection) withParents(dir files.Path, locations []string) (files.Path, error) {
	newest, err := readLink(dir)
	if err != nil {
		return dir, err
	}
	ancestors := make([]link, len(locations))
	for i, location := range locations {
		if ancestors[i], err = c.openParent(location); err != nil {
			return dir, fmt.Errorf("--parent: %w", err)
		}
	}
	return newest.over(ancestors)
}

func (c *Collection) openParent(location string) (link, error) {
	root, err := c.Locate(location)
	if err != nil {
		return link{}, err
	}
	found, err := c.Find(root)
	if err != nil || found == nil || found.stanzas != nil {
		return link{}, cmp.Or(err, fmt.Errorf("%s is missing, or is not the output of pg_basebackup", root))
	}
	only, _ := found.backups("") // which fails only for a repository
	dir, err := only[0].open()
	if err != nil {
		return link{}, err
	}
	return readLink(dir)
}
