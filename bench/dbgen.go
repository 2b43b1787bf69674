package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/pingcap/go-tpc/tpch/dbgen"
)

var tpchFolder = filepath.Join(checkout, "generated", "tpch")

var tpchData = recipe{
	name: "tpch",
	load: loadTPCH,
	// Without these, Q17 and Q20 take the server many minutes.
	shortcuts: "CREATE INDEX ON lineitem (l_partkey, l_suppkey); CREATE INDEX ON orders (o_custkey)",
}

const ordersAtScaleOne = 1_500_000

// loadTPCH runs the generator, which knows whole scales only. A fraction gets
// the next whole scale with fewer orders.
func loadTPCH(d *dataset) error {
	schema, err := os.ReadFile(filepath.Join(tpchFolder, "schema.sql"))
	if err != nil {
		return err
	}
	if err := d.exec(string(schema)); err != nil {
		return err
	}
	stdout := os.Stdout // the generator prints its progress
	os.Stdout = os.Stderr
	defer func() { os.Stdout = stdout }()
	dbgen.InitDbGen(int64(math.Ceil(d.scale)))

	for _, job := range []struct {
		id            dbgen.Table
		table, detail string
	}{
		{dbgen.TRegion, "region", ""}, {dbgen.TNation, "nation", ""}, {dbgen.TSupp, "supplier", ""},
		{dbgen.TCust, "customer", ""}, {dbgen.TPartPsupp, "part", "partsupp"}, {dbgen.TOrderLine, "orders", "lineitem"},
	} {
		rows, finish := d.copyIn(job.table)
		details, finishDetails := d.copyIn(job.detail)
		l := &loader{rows: rows, details: details, ordersLeft: d.rows(ordersAtScaleOne)}
		err := dbgen.DbGen(map[dbgen.Table]dbgen.Loader{job.id: l}, []dbgen.Table{job.id})
		if l.ordersLeft == 0 {
			err = nil
		}
		if err := errors.Join(err, finish(), finishDetails()); err != nil {
			return err
		}
	}
	return nil
}

// copyIn returns a writer of a table's rows, and the function that ends them.
func (d *dataset) copyIn(table string) (io.Writer, func() error) {
	if table == "" {
		return io.Discard, func() error { return nil }
	}
	reader, writer := io.Pipe()
	done := make(chan error, 1)
	go func() {
		_, err := d.execute(reader, io.Discard, d.psql("postgres", "-c", "COPY "+table+" FROM STDIN (DELIMITER '|')")...)
		done <- errors.Join(err, reader.Close())
	}()
	rows := bufio.NewWriterSize(writer, 64*kB)
	return rows, func() error { return errors.Join(rows.Flush(), writer.Close(), <-done) }
}

// loader prints the generator's items as COPY text. Write errors stick, and
// come out when copyIn's writers are finished.
type loader struct {
	rows, details io.Writer
	ordersLeft    int
}

func (l *loader) Flush() error { return nil }

func (l *loader) Load(item any) error {
	money := dbgen.FmtMoney
	switch v := item.(type) {
	case *dbgen.Region:
		printRow(l.rows, v.Code, v.Text, v.Comment)
	case *dbgen.Nation:
		printRow(l.rows, v.Code, v.Text, v.Join, v.Comment)
	case *dbgen.Supp:
		printRow(l.rows, v.SuppKey, v.Name, v.Address, v.NationCode, v.Phone, money(v.Acctbal), v.Comment)
	case *dbgen.Cust:
		printRow(l.rows, v.CustKey, v.Name, v.Address, v.NationCode, v.Phone, money(v.Acctbal), v.MktSegment, v.Comment)
	case *dbgen.Part:
		printRow(l.rows, v.PartKey, v.Name, v.Mfgr, v.Brand, v.Type, v.Size, v.Container, money(v.RetailPrice), v.Comment)
		for _, s := range v.S {
			printRow(l.details, s.PartKey, s.SuppKey, s.Qty, money(s.SCost), s.Comment)
		}
	case *dbgen.Order:
		printRow(l.rows, v.OKey, v.CustKey, string(v.Status), money(v.TotalPrice), v.Date, v.OrderPriority, v.Clerk, v.ShipPriority, v.Comment)
		for _, i := range v.Lines {
			printRow(l.details, i.OKey, i.PartKey, i.SuppKey, i.LCnt, i.Quantity, money(i.EPrice), money(i.Discount), money(i.Tax),
				string(i.RFlag), string(i.LStatus), i.SDate, i.CDate, i.RDate, i.ShipInstruct, i.ShipMode, i.Comment)
		}
		l.ordersLeft--
		if l.ordersLeft == 0 {
			return io.EOF // an error is the only way to stop the generator
		}
	}
	return nil
}

func printRow(w io.Writer, fields ...any) {
	var line []byte
	for _, field := range fields {
		line = append(fmt.Append(line, field), '|')
	}
	line[len(line)-1] = '\n'
	_, _ = w.Write(line)
}
