// Package web shows a running pipeline over HTTP: a status page, Prometheus metrics and
// probes. All of it is read-only, and none of it holds a row value.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"walrock/internal/config"
	"walrock/internal/pipeline"
)

// Serve answers on listener until ctx ends, and then closes it and returns nil.
func Serve(ctx context.Context, listener net.Listener, cfg *config.Config, monitor *pipeline.Monitor, version string) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
