// Package connect opens the two databases that a pipeline file names.
package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"os"
	"runtime"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
)

// Workers is the number of copy workers. Unset, it follows the cores, up to a number that is gentle on the source.
func Workers(cfg *config.Config) int {
	if cfg.Pipeline.Parallelism > 0 {
		return cfg.Pipeline.Parallelism
	}
	return min(runtime.GOMAXPROCS(0), 8)
}

// Source connects to PostgreSQL.
func Source(ctx context.Context, cfg *config.Config) (*postgres.Source, error) {
	s := cfg.Source
	const otherReaders = 3 // for reading back, sampling and measuring
	return postgres.Open(ctx, postgres.Options{
		Host: s.Host, Port: s.Port, User: s.User, Password: s.Password.Reveal(), Database: s.Database,
		SSLMode: string(s.TLS.Mode), SSLRootCert: s.TLS.RootCert, SSLCert: s.TLS.Cert, SSLKey: s.TLS.Key, SSLPassword: s.TLS.KeyPassword.Reveal(),
		ConnectTimeout: s.ConnectTimeout, Slot: s.Slot, Family: s.Family(), Shards: s.Shard.Count,
		Publication: s.Publication, Readers: Workers(cfg) + otherReaders,
	})
}

// Sink makes a StarRocks client, which connects when it is first used.
func Sink(cfg *config.Config) (*starrocks.Client, error) {
	s := cfg.Sink
	options := starrocks.Options{
		QueryAddresses: s.QueryAddresses, LoadURLs: s.LoadURLs, User: s.User, Password: s.Password.Reveal(),
		BackendAddress: s.Backends.All, BackendAddresses: s.Backends.Pairs,
		Compression: starrocks.Compression(s.Compression), LoadHeaders: s.Headers,
		ConnectTimeout: s.ConnectTimeout, RequestTimeout: s.SocketTimeout, ContinueTimeout: s.ContinueTimeout,
		LoadTimeout: s.LoadTimeout, SchemaChangeTimeout: s.SchemaChangeTimeout,
	}
	var roots *x509.CertPool
	if s.TLS.RootCert != "" {
		pem, err := os.ReadFile(s.TLS.RootCert)
		if roots = x509.NewCertPool(); err != nil || !roots.AppendCertsFromPEM(pem) {
			return nil, change.Problemf("cannot read a certificate from %s", s.TLS.RootCert).Fixf("give a PEM file that holds the certificate authority of StarRocks")
		}
	}
	options.LoadTLS = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	options.TLS, options.TLSPreferred = queryTLS(s.TLS.Mode, roots), s.TLS.Mode == config.SSLPrefer
	return starrocks.Open(options)
}

func queryTLS(mode config.SSLMode, roots *x509.CertPool) *tls.Config {
	if mode == config.SSLDisable {
		return nil
	}
	// As in PostgreSQL's and MySQL's own clients, only the verify modes check the server.
	settings := &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12, InsecureSkipVerify: mode != config.SSLVerifyFull}
	if mode == config.SSLVerifyCA {
		settings.VerifyConnection = func(connection tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
			for _, certificate := range connection.PeerCertificates[1:] {
				options.Intermediates.AddCert(certificate)
			}
			_, err := connection.PeerCertificates[0].Verify(options)
			return err
		}
	}
	return settings
}
