package live_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/live"
)

func TestKeysOfLibpq(t *testing.T) {
	server := pgtest.Start(t)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	must(0, server.Stop())
	must(0, server.Configure(fmt.Sprintf("listen_addresses = '127.0.0.1'\nport = %d\nlog_connections = on", port)))
	must(0, server.Start())
	socket := fmt.Sprintf("%s&port=%d&", server.URL("postgres"), port)
	tcp := fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?", port)

	for _, url := range []string{
		tcp + "keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&tcp_user_timeout=1000",
		tcp + "keepalives=0&gssencmode=disable&load_balance_hosts=random&requirepeer=nobody&requiressl=0&replication=off",
		tcp + "ssl_min_protocol_version=TLSv1.2&ssl_max_protocol_version=TLSv1.3&sslcompression=0&sslcrl=&sslsni=1",
		tcp + "sslmode=disable&sslcrl=none&sslcrldir=none&gsslib=gssapi&gssdelegation=0&krbsrvname=postgres&gssencmode=prefer",
		socket + "fallback_application_name=nightly&client_encoding=auto&options=-cjit%3Doff&dbname=postgres&connect_timeout=5",
		socket + "oauth_issuer=x&oauth_client_id=x&oauth_client_secret=x&oauth_scope=x&target_session_attrs=any&channel_binding=prefer",
		fmt.Sprintf("postgres://postgres@name.invalid:%d/postgres?hostaddr=127.0.0.1", port),
		fmt.Sprintf("postgres:///postgres?user=postgres&port=%d&hostaddr=127.0.0.1", port),
		fmt.Sprintf("user=postgres port=%d hostaddr=127.0.0.1", port),
	} {
		if output, err := exec.Command(server.Program("psql"), "-Xc", "SELECT", url).CombinedOutput(); err != nil {
			t.Errorf("psql %s: %s", url, output)
		}
		if _, err := live.Open(t.Context(), url); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
	if log := string(must(os.ReadFile(server.Home + "/log"))); !strings.Contains(log, "application_name=nightly") {
		t.Error("the fallback name was not used")
	}
	for url, want := range map[string]string{
		tcp + "gssencmode=require":            "gssencmode: GSSAPI encryption is not supported",
		tcp + "sslcrl=revoked.pem":            "sslcrl: checking a list",
		tcp + "requiressl=1":                  "server refused TLS",
		tcp + "keepalives=yes":                "keepalives: want a whole number",
		tcp + "ssl_min_protocol_version=SSL3": "ssl_min_protocol_version: want",
		tcp + "replication=database":          "replication: a replication connection",
		socket + "requirepeer=postgres":       "requirepeer: checking the user",
	} {
		_, err := live.Open(t.Context(), url)
		wantError(t, err, want)
	}
	t.Setenv("PGGSSENCMODE", "require")
	_, err := live.Open(t.Context(), tcp)
	wantError(t, err, "gssencmode")
}
