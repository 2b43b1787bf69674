package pgbeam

import (
	"io"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/coder"

	"github.com/pgspecialize/specialize/beam/internal/exact"
	"github.com/pgspecialize/specialize/runtime/pg"
)

// A user's DoFn may take these out of a row, and Beam's own coder would drop all their fields.
func init() {
	registerCoder(reflect.TypeFor[pg.Numeric]())
	registerCoder(reflect.TypeFor[pg.Inet]())
}

// registerCoder has Beam keep all of a struct, both as an element and as a field of one.
func registerCoder(t reflect.Type) {
	beam.RegisterCoder(t, encode, decode)
	beam.RegisterSchemaProviderWithURN(t, asBytes{}, t.PkgPath()+"."+t.Name())
}

// Beam finds these two by name, which the instances of a generic function would share.

func encode(value beam.T) ([]byte, error) { return exact.Encode(value) }

func decode(t reflect.Type, data []byte) (beam.T, error) { return exact.Decode(t, data) }

// asBytes is a beam.SchemaProvider.
type asBytes struct{}

type encoded struct{ Bytes []byte }

var encodedType = reflect.TypeFor[encoded]()

func (asBytes) FromLogicalType(reflect.Type) (reflect.Type, error) { return encodedType, nil }

func (asBytes) BuildEncoder(reflect.Type) (func(any, io.Writer) error, error) {
	write, err := coder.RowEncoderForStruct(encodedType)
	return func(value any, w io.Writer) error {
		data, err := exact.Encode(value)
		if err != nil {
			return err
		}
		return write(encoded{data}, w)
	}, err
}

func (asBytes) BuildDecoder(t reflect.Type) (func(io.Reader) (any, error), error) {
	read, err := coder.RowDecoderForStruct(encodedType)
	return func(r io.Reader) (any, error) {
		stored, err := read(r)
		if err != nil {
			return nil, err
		}
		return exact.Decode(t, stored.(encoded).Bytes)
	}, err
}
