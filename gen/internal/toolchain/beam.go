package toolchain

import (
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pgspecialize/specialize"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

//go:generate go test -run TestBeamArchive -update

const (
	// beamFolder holds the one module that imports Apache Beam.
	beamFolder = "beam"
	// beamArchive has that module's sources, since go:embed does not enter another module.
	beamArchive = "templates/beam.txtar"
	// beamTag leaves out a third of what Google's client of storage would compile, which Beam does not use.
	beamTag = "disable_grpc_modules"
)

const beamModule = gocode.Module + "/" + beamFolder

// requireBeamSteps are the commands that add it to a module that has specialize.
// `go mod tidy` would take it out again, while no code imports it.
const requireBeamSteps = "  go mod edit -replace " + beamModule + "=CHECKOUT/" + beamFolder + "\n" +
	"  go mod edit -require " + beamModule + "@v0.0.0\n" +
	"  go list -mod=mod " + gocode.BeamPackage + "\n"

// addBeam adds the module's sources to those of the root.
func addBeam(files map[string][]byte) error {
	archive, err := specialize.Sources.ReadFile(beamArchive)
	for _, file := range txtar.Parse(archive).Files {
		files[beamFolder+"/"+file.Name] = file.Data
	}
	return err
}
