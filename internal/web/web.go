// Package web shows a running pipeline over HTTP: a status page, Prometheus metrics and
// probes. All of it is read-only, and none of it holds a row value.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"walrock/internal/config"
	"walrock/internal/pipeline"
)

//go:embed page
var page embed.FS

// policy lets the page load nothing but its own files, and forbids it to make markup of a string.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Serve answers on listener until ctx ends, and then closes it and returns nil.
func Serve(ctx context.Context, listener net.Listener, cfg *config.Config, monitor *pipeline.Monitor, version string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &site{cfg, version, newRecorder(monitor.Snapshot, time.Now)}
	go s.recorder.run(ctx)

	handler := s.handler()
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsLoopback() {
		handler = localNamesOnly(handler)
	}
	server := &http.Server{Handler: handler, MaxHeaderBytes: 64 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type site struct {
	cfg      *config.Config
	version  string
	recorder *recorder
}

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)
	mux.HandleFunc("GET /page/data.json", s.data)
	mux.Handle("GET /page/", http.FileServerFS(page))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// ready counts a standby as ready, or a rollout would wait for it for ever.
func (s *site) ready(w http.ResponseWriter, _ *http.Request) {
	phase := s.recorder.look().Phase
	if phase != pipeline.Streaming && phase != pipeline.Standby {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	fmt.Fprintln(w, phase)
}

func (s *site) data(w http.ResponseWriter, r *http.Request) {
	after, _ := strconv.ParseInt(r.URL.Query().Get("after"), 10, 64) // without a number, all history
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.view(after)) // fails only if the browser has left
}

// localNamesOnly keeps a web site from reading a loopback listener by pointing its own name at 127.0.0.1.
func localNamesOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if _, err := netip.ParseAddr(host); err != nil && host != "localhost" && host != "" {
			http.Error(w, "On a loopback address walrock answers only to localhost and to IP addresses. "+
				"Fix: use one of those, or have the proxy send Host: localhost", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}
