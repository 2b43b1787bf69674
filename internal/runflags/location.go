package runflags

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/internal/suggest"
)

var startOfFlags = regexp.MustCompile(`\?[\w-]+=`)

// SplitLocation takes flags off the end of SOURCE?FLAG=VALUE&FLAG=VALUE, and returns each as --name=value.
// They are those that blank's DefineSource defines. A server's URL keeps its own parameters.
func SplitLocation(text string, blank Flags) (location string, args []string, _ error) {
	start := startOfFlags.FindStringIndex(text)
	if start == nil {
		return text, nil, nil
	} else if _, err := os.Stat(text); err == nil {
		return text, nil, nil
	}
	var known, kept []string
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	blank.DefineSource(set)
	set.VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
	location = text[:start[0]]
	for pair := range strings.SplitSeq(text[start[0]+1:], "&") {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case slices.Contains(known, name):
			if decoded, err := url.PathUnescape(value); err == nil { // which leaves a time zone its plus sign
				value = decoded
			}
			args = append(args, "--"+name+"="+value)
		case sourceurl.IsServer(text):
			kept = append(kept, pair)
		default:
			return "", nil, fmt.Errorf("%q cannot follow a source%s: want one of %s", name, suggest.Hint(name, known), strings.Join(known, ", "))
		}
	}
	if kept != nil {
		location += "?" + strings.Join(kept, "&")
	}
	return location, args, nil
}
