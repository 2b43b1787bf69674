package engine

// The compiler passes a method's body on to importers only if this package has
// inlined it somewhere. Generated code reaches the methods below through this
// package's aliases alone, so without these calls none of them would be inlined
// there. Nothing runs them. A test checks the hot loops of real output.
var _ = []func(){offerHeap, offerCursors, offerRecords, offerOperators}

func offerHeap() {
	var page *Page
	t := page.Tuple(page.Items()[0])
	_, _, _, _, _, _ = page.Env(), page.Filled(), t.Start(), t.End(), t.Attributes(), t.Present(0)
	_, _, _, _, _, _ = t.Bool(0), t.Int16(0), t.Int32(0), t.Int64(0), t.Float32(0), t.Float64(0)
	_, _, _, _ = t.Head(0), t.Bytes(0, 0), t.Skip(0, 1), t.Payload(0, 1)
}

func offerCursors() {
	var (
		datums *Datums
		text   *TextRows
		binary *BinaryRows
	)
	_, _, _, _ = datums.Env(), datums.Next(), datums.Null(0), datums.Field(0)
	_, _, _, _ = text.Env(), text.Next(), text.Null(0), text.Field(0)
	_, _, _, _ = binary.Env(), binary.Next(), binary.Null(0), binary.Field(0)
}

func offerRecords() {
	var (
		header *Header
		text   *Text
		number *Numeric
		blob   *Blob
		link   *Link
	)
	header.Put(text, text.Get())
	number.SetScaled(0, 0)
	_, _ = number.IsScaled(0, 0), number.Coefficient()
	link.SetHash(0)
	link.Match()
	_, _, _ = number.Get(), blob.Get(), link.Next()
}

func offerOperators() {
	var (
		groups *Groups
		sorter *Sorter
		joiner *Joiner
		limit  *Limit
		values *Values
		sender *Sender
	)
	_ = sender.Add(0)
	values.Add(nil, nil, values.Count())
	groups.Settle()
	groups.Preload(0)
	groups.SetLast(groups.Last())
	groups.SetCell(0, groups.Cell(0))
	_, _ = groups.Next(groups.Start(0), 0)
	_, _, _, _ = joiner.First(0), joiner.Excludes(0), joiner.Settled(joiner.Earlier()), sorter.Add(0)
	joiner.Lead(nil, 0)
	joiner.Expect(0)
	_, _ = joiner.Lacks(0), joiner.At(0)
	_ = limit.Skips()
	limit.Took()
}
