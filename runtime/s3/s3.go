// Package s3 lets source.Open read s3:// URLs, of backups, data directories and dumps. Import it for that effect:
//
//	import _ "github.com/pgspecialize/specialize/runtime/s3"
//
// It is set up as AWS's own tools are: by AWS_ACCESS_KEY_ID and its kin, AWS_PROFILE, or the machine's
// role, and by AWS_REGION, AWS_ENDPOINT_URL and AWS_CA_BUNDLE. It only ever lists and reads.
package s3

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

func init() { files.ObjectStore = open }

func open(location string, demand *files.Demand) (files.Path, error) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(location, "s3://"), "/")
	if name == "" || strings.ContainsAny(name, ":@") { // and perhaps a secret, so it is not quoted
		return files.Path{}, errors.New("want a URL such as s3://bucket/folder, with credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	override := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	endpoint, err := url.Parse(cmp.Or(override, "https://s3.amazonaws.com"))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || strings.Trim(endpoint.Path, "/") != "" {
		return files.Path{}, errors.New("AWS_ENDPOINT_URL: want a URL such as https://host:9000")
	}
	transport, err := newTransport()
	if err != nil {
		return files.Path{}, err
	}
	client, err := minio.NewCore(endpoint.Host, &minio.Options{
		Creds: findCredentials(override != ""), Secure: endpoint.Scheme == "https", Transport: transport,
		Region: cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	})
	if err != nil {
		return files.Path{}, fmt.Errorf("AWS_ENDPOINT_URL: %w", err)
	}
	return files.Path{System: &bucket{client: client, transport: transport, name: name, prefix: strings.Trim(prefix, "/"), demand: demand}}, nil
}

func newTransport() (*http.Transport, error) {
	transport, err := minio.DefaultTransport(true)
	if err != nil {
		return nil, err
	}
	transport.MaxIdleConnsPerHost = 2 * maxAhead
	if path := os.Getenv("AWS_CA_BUNDLE"); path != "" {
		text, err := os.ReadFile(path)
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		if err != nil || !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("AWS_CA_BUNDLE: %w", cmp.Or(err, fmt.Errorf("%s holds no certificate", path)))
		}
	}
	return transport, nil
}

// findCredentials goes without, for a public bucket, if there are none.
func findCredentials(otherEndpoint bool) *credentials.Credentials {
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	hasRole := os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE")+os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")+os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != ""
	// The machine's own role is of no use to another service than AWS.
	if hasRole || !otherEndpoint && !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		quick := &http.Transport{DialContext: (&net.Dialer{Timeout: time.Second}).DialContext, DisableKeepAlives: true}
		providers = append(providers, &credentials.IAM{Client: &http.Client{Transport: quick, Timeout: 10 * time.Second}})
	}
	return credentials.NewChainCredentials(append(providers, &anonymous{}))
}

// anonymous ends the chain, which would otherwise search again for every request.
type anonymous struct{ credentials.Static }

func (*anonymous) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	return credentials.Value{AccessKeyID: "anonymous", SignerType: credentials.SignatureAnonymous}, nil
}
