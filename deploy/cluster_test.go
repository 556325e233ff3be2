//go:build deploy

// Package deploy tests the chart and the alerts with the real tools. See make test-deploy.
package deploy

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"walrock/internal/testbed"
)

// cluster is a control plane on loopback. It has no node, so its pods are made and never run.
type cluster struct {
	*testing.T
	dir string
}

func startCluster(t *testing.T) cluster {
	c := cluster{t, t.TempDir()}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	keyFile := c.write("key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	token, etcd, port := rand.Text(), "http://127.0.0.1:"+c.freePort(), c.freePort()
	kubeconfig := c.write("kubeconfig", fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: test,
  clusters: [{name: test, cluster: {server: "https://127.0.0.1:%s", certificate-authority: apiserver.crt}}],
  users: [{name: test, user: {token: %q}}], contexts: [{name: test, context: {cluster: test, user: test, namespace: data}}]}`, port, token))
	t.Setenv("KUBECONFIG", kubeconfig)
	t.Setenv("KUBECACHEDIR", c.dir)

	c.start("etcd", "--data-dir="+c.dir+"/etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls=http://127.0.0.1:"+c.freePort())
	c.start("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--secure-port="+port, "--cert-dir="+c.dir,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--authorization-mode=RBAC",
		"--token-auth-file="+c.write("tokens", token+",admin,1,system:masters"),
		"--service-account-issuer=test", "--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile)
	c.await("ok", "get", "--raw=/readyz")
	c.start("kube-controller-manager", "--kubeconfig="+kubeconfig, "--leader-elect=false", "--secure-port=0",
		"--controllers=deployment,replicaset,garbagecollector,serviceaccount")
	c.run("kubectl", "apply", "-f", "testdata/cluster.yaml")
	c.run("kubectl", "wait", "crd", "--all", "--for=condition=established", "--timeout=5m")
	return c
}

func (c cluster) write(name, text string) string {
	path := filepath.Join(c.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
	return path
}

func (c cluster) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		c.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (c cluster) start(name string, args ...string) {
	var log strings.Builder
	server := exec.CommandContext(c.Context(), name, args...)
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() {
		if _ = server.Wait(); c.Failed() {
			c.Logf("%s ended with:\n%s", name, log.String()[max(log.Len()-1500, 0):])
		}
	})
}

func (c cluster) run(name string, args ...string) string {
	c.Helper()
	return run(c.T, name, args...)
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// await runs kubectl until it prints the words of want.
func (c cluster) await(want string, args ...string) {
	c.Helper()
	err := testbed.Await(c.Context(), 5*time.Minute, nil, func(ctx context.Context) error {
		out, _ := exec.CommandContext(ctx, "kubectl", args...).CombinedOutput()
		if got := strings.Join(strings.Fields(string(out)), " "); got != want {
			return fmt.Errorf("kubectl %q printed %q, want %q", args, got, want)
		}
		return nil
	})
	if err != nil {
		c.Fatal(err)
	}
}
