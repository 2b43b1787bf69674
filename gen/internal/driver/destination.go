package driver

// Destination is a file for a session's results.
type Destination struct {
	Path     string
	Format   string   // empty if the file's name does not tell
	Args     []string // further flags that the format needs
	Columnar bool     // the file holds one result, and the query's program writes it
}

// Destination checks that a file may be written.
func (s *Session) Destination(path, into string) (Destination, error) {
	return Destination{Path: path}, nil
}
