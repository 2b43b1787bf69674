package sourceurl

import "testing"

func TestWithoutPassword(t *testing.T) {
	for location, want := range map[string]string{
		"dumps/a:b@c?db=x":                               "dumps/a:b@c?db=x",
		"s3://bucket/14:05@home?db=x":                    "s3://bucket/14:05@home?db=x",
		"s3://id:secret@bucket/dump":                     "s3://id@bucket/dump",
		"postgres://host:5432/shop?user=me@home":         "postgres://host:5432/shop?user=me@home",
		"postgres://me:secret@host:5432/shop":            "postgres://me@host:5432/shop",
		"postgres://me:se/c@r?e=t@host/shop":             "postgres://me@host/shop",
		"postgres://host:1/shop?password=se@cret&db=x":   "postgres://host:1/shop?db=x",
		"postgres://host/shop?%70assword=sec&ret":        "postgres://host/shop",
		"postgres://host/shop?port=1&sslpassword=secret": "postgres://host/shop?port=1",
	} {
		if got := WithoutPassword(location); got != want {
			t.Errorf("%s: got %s, want %s", location, got, want)
		}
	}
}
