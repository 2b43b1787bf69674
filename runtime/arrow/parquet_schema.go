package arrow

import (
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgspecialize/specialize/runtime/internal/columnar"
)

const noFieldID = -1

type parquetType struct {
	physical parquet.Type
	logical  schema.LogicalType
}

var parquetTypes = map[columnar.Kind]parquetType{
	columnar.String:      {parquet.Types.ByteArray, schema.StringLogicalType{}},
	columnar.JSON:        {parquet.Types.ByteArray, schema.JSONLogicalType{}},
	columnar.Binary:      {parquet.Types.ByteArray, schema.NoLogicalType{}},
	columnar.Bool:        {parquet.Types.Boolean, schema.NoLogicalType{}},
	columnar.Int16:       {parquet.Types.Int32, schema.NewIntLogicalType(16, true)},
	columnar.Int32:       {parquet.Types.Int32, schema.NoLogicalType{}},
	columnar.Int64:       {parquet.Types.Int64, schema.NoLogicalType{}},
	columnar.Uint32:      {parquet.Types.Int32, schema.NewIntLogicalType(32, false)},
	columnar.Float32:     {parquet.Types.Float, schema.NoLogicalType{}},
	columnar.Float64:     {parquet.Types.Double, schema.NoLogicalType{}},
	columnar.Decimal64:   {physical: parquet.Types.Int64},
	columnar.Decimal128:  {physical: parquet.Types.FixedLenByteArray},
	columnar.Date:        {parquet.Types.Int32, schema.DateLogicalType{}},
	columnar.Time:        {parquet.Types.Int64, schema.NewTimeLogicalType(false, schema.TimeUnitMicros)},
	columnar.Timestamp:   {parquet.Types.Int64, schema.NewTimestampLogicalType(false, schema.TimeUnitMicros)},
	columnar.TimestampTZ: {parquet.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitMicros)},
	columnar.UUID:        {parquet.Types.FixedLenByteArray, schema.UUIDLogicalType{}},
}

func parquetSchema(columns []columnar.Column) (*schema.GroupNode, error) {
	var fields schema.FieldList
	for _, c := range columns {
		field, err := parquetField(c)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, noFieldID)
}

func parquetField(c columnar.Column) (schema.Node, error) {
	t, length, name := parquetTypes[c.Kind], -1, c.Name
	if c.Precision > 0 {
		t.logical = schema.NewDecimalLogicalType(c.Precision, c.Scale)
	}
	if t.physical == parquet.Types.FixedLenByteArray {
		length = c.Kind.Width()
	}
	if c.List {
		name = "element"
	}
	entry, err := schema.NewPrimitiveNodeLogical(name, parquet.Repetitions.Optional, t.logical, t.physical, length, noFieldID)
	if err != nil || !c.List {
		return entry, err
	}
	return schema.ListOfWithName(c.Name, entry, parquet.Repetitions.Optional, noFieldID)
}
