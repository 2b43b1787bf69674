// Package templates fills in the files of the module's templates folder: the
// text that does not vary with the schema.
package templates

import (
	"bytes"
	"text/template"

	"github.com/pgspecialize/specialize"
)

// Data is what templates may refer to.
type Data struct {
	Live    bool   // whether a program can read a live server
	S3      bool   // or object storage
	Arrow   bool   // whether it can write Parquet and Arrow
	Beam    bool   // whether it is a job for Apache Beam
	Package string // the name of a new package
	Command string // how go:generate starts specialize
	Table   string // for the example query to read, as SQL; empty for the example schema's
}

// Render returns the content of the file that has this name.
func Render(name string, data Data) ([]byte, error) {
	parsed, err := template.ParseFS(specialize.Sources, "templates/"+name+".tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, data)
	return text.Bytes(), err
}
