// Package sourceurl tells the locations that are URLs, and hides their passwords.
package sourceurl

import (
	"net/url"
	"regexp"
	"strings"
)

// IsServer reports whether a SOURCE argument names a live server.
func IsServer(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// IsObject reports whether a location is in object storage.
func IsObject(location string) bool { return strings.HasPrefix(location, "s3://") }

var (
	startOfParameters = regexp.MustCompile(`\?[\w%-]+=`)
	userParameter     = regexp.MustCompile(`[?&]user=[^&]*`)
)

// WithoutPassword returns a location as it may be shown. Of a malformed URL it drops whatever may be a password.
func WithoutPassword(location string) string {
	scheme, rest, isURL := strings.Cut(location, "://")
	if !isURL {
		return location
	}
	rest = withoutSecretParameters(rest)
	masked := userParameter.ReplaceAllStringFunc(rest, func(user string) string { return strings.ReplaceAll(user, "@", "_") })
	if IsObject(location) { // whose keys may hold any character
		masked, _, _ = strings.Cut(masked, "/")
	}
	if colon, at := strings.IndexByte(masked, ':'), strings.LastIndexByte(masked, '@'); 0 <= colon && colon < at {
		rest = rest[:colon] + rest[at:]
	}
	return scheme + "://" + rest
}

func withoutSecretParameters(text string) string {
	start := startOfParameters.FindStringIndex(text)
	if start == nil {
		return text
	}
	var kept []string
	for pair := range strings.SplitSeq(text[start[0]+1:], "&") {
		name, _, hasValue := strings.Cut(pair, "=")
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		if hasValue && !strings.Contains(strings.ToLower(name), "password") && !strings.HasSuffix(name, "_key") && !strings.HasSuffix(name, "_secret") {
			kept = append(kept, pair)
		}
	}
	return strings.TrimSuffix(text[:start[0]+1]+strings.Join(kept, "&"), "?")
}
