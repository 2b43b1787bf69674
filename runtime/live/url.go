package live

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// libpqKey is a key that libpq acts on, and that pgconn would send to the server.
type libpqKey struct {
	name, variable string
	// apply is given a value that is not empty. Without it the key is ignored, which weakens nothing.
	apply func(c *connector, value string) error
}

var libpqKeys = []libpqKey{
	{"hostaddr", "PGHOSTADDR", (*connector).setAddresses},
	{"load_balance_hosts", "PGLOADBALANCEHOSTS", func(c *connector, value string) error {
		c.shuffle = value == "random"
		return oneOf(value, "random", "disable")
	}},
	{"fallback_application_name", "", func(c *connector, value string) error {
		c.config.RuntimeParams["application_name"] = cmp.Or(c.config.RuntimeParams["application_name"], value)
		return nil
	}},
	{"keepalives", "", number(func(c *connector, n int) { c.keepAlive.Enable = n != 0 })},
	{"keepalives_idle", "", number(func(c *connector, n int) { c.keepAlive.Idle = time.Duration(n) * time.Second })},
	{"keepalives_interval", "", number(func(c *connector, n int) { c.keepAlive.Interval = time.Duration(n) * time.Second })},
	{"keepalives_count", "", number(func(c *connector, n int) { c.keepAlive.Count = n })},
	{"requiressl", "PGREQUIRESSL", (*connector).requireTLS},
	{"ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", tlsVersion(func(c *tls.Config, v uint16) { c.MinVersion = v })},
	{"ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", tlsVersion(func(c *tls.Config, v uint16) { c.MaxVersion = v })},

	{"gssencmode", "PGGSSENCMODE", func(_ *connector, value string) error {
		return cmp.Or(refuseIf(value == "require", "GSSAPI encryption"), oneOf(value, "disable", "prefer"))
	}},
	{"sslcrl", "PGSSLCRL", refuseRevocation},
	{"sslcrldir", "PGSSLCRLDIR", refuseRevocation},
	{"requirepeer", "PGREQUIREPEER", func(c *connector, _ string) error {
		return refuseIf(slices.ContainsFunc(c.routes, isSocket), "checking the user of a socket's server")
	}},
	{"scram_client_key", "", refuseKeys},
	{"scram_server_key", "", refuseKeys},
	{"replication", "", func(_ *connector, value string) error {
		return refuseIf(!slices.Contains([]string{"0", "false", "off", "no"}, strings.ToLower(value)), "a replication connection")
	}},

	{name: "tcp_user_timeout"}, {name: "sslcompression"}, {name: "sslkeylogfile"}, {name: "gsslib"}, {name: "gssdelegation"},
	{name: "oauth_issuer"}, {name: "oauth_client_id"}, {name: "oauth_client_secret"}, {name: "oauth_scope"},
	{name: "authtype"}, {name: "tty"},
}

// connector makes connections as libpq would.
type connector struct {
	config    *pgconn.Config
	routes    []*pgconn.FallbackConfig // each host, with and without TLS as its mode allows
	keepAlive net.KeepAliveConfig
	shuffle   bool
}

func newConnector(location, database string) (*connector, error) {
	config, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	// An address without a host stands for the host too, which decides on TLS.
	addresses := cmp.Or(config.RuntimeParams["hostaddr"], os.Getenv("PGHOSTADDR"))
	if addresses != "" && isSocket(routesOf(config)[0]) {
		config, err = parseURL(withHost(location, addresses))
		if err != nil {
			return nil, err
		}
	}
	config.Database = cmp.Or(database, config.Database)
	c := &connector{config: config, routes: routesOf(config), keepAlive: net.KeepAliveConfig{Enable: true}}
	for _, key := range libpqKeys {
		value, given := config.RuntimeParams[key.name]
		delete(config.RuntimeParams, key.name)
		if !given && key.variable != "" {
			value = os.Getenv(key.variable)
		}
		if value == "" || key.apply == nil {
			continue
		}
		if err := key.apply(c, value); err != nil {
			return nil, fmt.Errorf("connection setting %s: %w", key.name, err)
		}
	}
	// A negative KeepAlive leaves the choice to KeepAliveConfig.
	config.DialFunc = (&net.Dialer{Timeout: config.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: c.keepAlive}).DialContext
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "specialize")
	config.RuntimeParams["client_encoding"] = "UTF8"
	return c, nil
}

// parseURL quotes no part of a bad URL, since any part of one may be a password.
func parseURL(location string) (*pgconn.Config, error) {
	invalid := errors.New("the connection URL or a PG* variable is not valid " +
		"(expected postgres://user:password@host:port/database, with any @, /, ? or % in the password percent-encoded)")
	if _, rest, isURL := strings.Cut(location, "://"); isURL {
		// Otherwise half a password would be shown as the host or the database.
		rest, _, _ = strings.Cut(rest, "?")
		if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/") {
			return nil, invalid
		}
	}
	config, err := pgconn.ParseConfig(location)
	if fileErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("connection settings: %w", fileErr)
	} else if err != nil {
		return nil, invalid
	}
	return config, nil
}

func withHost(location, hosts string) string {
	switch {
	case !strings.Contains(location, "://"):
		return location + " host='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(hosts) + "'"
	case strings.Contains(location, "?"):
		return location + "&host=" + url.QueryEscape(hosts)
	}
	return location + "?host=" + url.QueryEscape(hosts)
}

func routesOf(config *pgconn.Config) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

func isSocket(route *pgconn.FallbackConfig) bool {
	network, _ := pgconn.NetworkAddress(route.Host, route.Port)
	return network == "unix"
}

// hosts groups the routes that lead to one host and port.
func (c *connector) hosts() (hosts [][]*pgconn.FallbackConfig) {
	for i, route := range c.routes {
		if i == 0 || route.Host != c.routes[i-1].Host || route.Port != c.routes[i-1].Port {
			hosts = append(hosts, nil)
		}
		hosts[len(hosts)-1] = append(hosts[len(hosts)-1], route)
	}
	return hosts
}

func (c *connector) connect(ctx context.Context) (*pgconn.PgConn, error) {
	hosts := c.hosts()
	if c.shuffle {
		rand.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
	}
	config, routes := c.config.Copy(), slices.Concat(hosts...)
	config.Host, config.Port, config.TLSConfig, config.Fallbacks = routes[0].Host, routes[0].Port, routes[0].TLSConfig, routes[1:]
	return pgconn.ConnectConfig(ctx, config)
}

// setAddresses keeps each host's name for TLS only.
func (c *connector) setAddresses(value string) error {
	hosts, addresses := c.hosts(), strings.Split(value, ",")
	if len(hosts) != len(addresses) {
		return fmt.Errorf("could not match %d addresses to %d hosts", len(addresses), len(hosts))
	}
	for i, address := range addresses {
		for _, route := range hosts[i] {
			route.Host = cmp.Or(address, route.Host)
		}
	}
	return nil
}

func (c *connector) requireTLS(value string) error {
	if value[0] != '1' {
		return nil
	}
	c.routes = slices.DeleteFunc(c.routes, func(route *pgconn.FallbackConfig) bool { return route.TLSConfig == nil && !isSocket(route) })
	if len(c.routes) == 0 {
		return errors.New("it contradicts sslmode")
	}
	return nil
}

func tlsVersion(set func(*tls.Config, uint16)) func(*connector, string) error {
	return func(c *connector, value string) error {
		index := slices.Index([]string{"tlsv1", "tlsv1.1", "tlsv1.2", "tlsv1.3"}, strings.ToLower(value))
		if index < 0 {
			return errors.New("want TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3")
		}
		for _, route := range c.routes {
			if route.TLSConfig != nil {
				set(route.TLSConfig, tls.VersionTLS10+uint16(index))
			}
		}
		return nil
	}
}

func number(set func(*connector, int)) func(*connector, string) error {
	return func(c *connector, value string) error {
		n, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil {
			return errors.New("want a whole number")
		}
		set(c, n)
		return nil
	}
}

func oneOf(value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("want %s", strings.Join(allowed, " or "))
	}
	return nil
}

func refuseIf(needed bool, what string) error {
	if needed {
		return fmt.Errorf("%s is not supported", what)
	}
	return nil
}

func refuseRevocation(c *connector, _ string) error {
	usesTLS := slices.ContainsFunc(c.routes, func(route *pgconn.FallbackConfig) bool { return route.TLSConfig != nil })
	return refuseIf(usesTLS, "checking a list of revoked certificates")
}

func refuseKeys(*connector, string) error { return refuseIf(true, "logging in with SCRAM keys") }
