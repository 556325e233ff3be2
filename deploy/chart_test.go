//go:build deploy

package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// pipeline is saved as some editors do, and has text that a careless template would expand.
var pipeline = "\ufeff" + strings.ReplaceAll(`# 订单 {{ .Values }}
source:
  type: postgres
  hostname: postgres
  username: flink_cdc
  password: ${env:PG_PASSWORD}
  tables: shop.public.\.*
  slot.name: shop
sink:
  type: starrocks
  jdbc-url: jdbc:mysql://starrocks:9030
  load-url: starrocks:8030
  username: flink_sink
  password: ${file:/run/secrets/starrocks/password}
`, "\n", "\r\n")

func values(t *testing.T, pipeline string, more ...string) []string {
	path := filepath.Join(t.TempDir(), "pipeline.yaml")
	if err := os.WriteFile(path, []byte(pipeline), 0o600); err != nil {
		t.Fatal(err)
	}
	return append([]string{"shop", "./chart", "--set-file=pipeline=" + path, "--set=image.repository=walrock,image.tag=1"}, more...)
}

func TestChartOnAControlPlane(t *testing.T) {
	c := startCluster(t)
	deploy := func(pipeline, settings string) {
		c.run("helm", append([]string{"upgrade", "--install"}, values(t, pipeline, "--set="+settings)...)...)
	}
	// Pods exist only if the namespace's restricted Pod Security Standard admits them.
	podsRun := func(shards string) {
		t.Helper()
		c.await(shards, "get", "pods", "-o", "jsonpath={.items[*].spec.containers[0].args[5]}")
	}

	deploy(pipeline, "shards=2,envSecrets={postgres},fileSecrets={starrocks},serviceMonitor.enabled=true,alerts.enabled=true,dashboard.enabled=true")
	podsRun("0/2 0/2 1/2 1/2")
	if got := c.run("kubectl", "get", "configmap/walrock-shop", "-o", `jsonpath={.data.pipeline\.yaml}`); got != pipeline {
		t.Errorf("the pipeline file arrived as %q", got)
	}
	c.await("postgres /etc/walrock /tmp /run/secrets/starrocks starrocks", "get", "deployment/walrock-shop-0of2", "-o",
		"jsonpath={..secretRef.name} {..mountPath} {..secret.secretName}")
	c.await("WalrockNotStreaming", "get", "prometheusrule/walrock-shop", "-o", "jsonpath={.spec.groups[0].rules[0].alert}")
	// The ServiceMonitor finds the Service's port, and the Service finds every pod's.
	const labels = "app.kubernetes.io/instance=shop,app.kubernetes.io/name=walrock"
	const selector = `{"app.kubernetes.io/instance":"shop","app.kubernetes.io/name":"walrock"}`
	c.await(selector+" http", "get", "servicemonitor/walrock-shop", "-o", "jsonpath={.spec.selector.matchLabels} {.spec.endpoints[0].port}")
	c.await(selector+" http http", "get", "service", "-l", labels, "-o", "jsonpath={..spec.selector} {..ports[0].name} {..targetPort}")
	c.await("http http http http", "get", "pods", "-l", labels, "-o", "jsonpath={..ports[0].name}")

	// No new pod ever gets ready here, and all the old ones must go nevertheless.
	deploy(pipeline, "shards=3")
	podsRun("0/3 0/3 1/3 1/3 2/3 2/3")
	deploy(pipeline, "shards=1,standby=false")
	podsRun("0/1")

	// A changed file starts a new pod, and the old one stays until that is ready.
	deploy(pipeline+"# changed\r\n", "shards=1,standby=false")
	podsRun("0/1 0/1")

	c.run("helm", "uninstall", "shop")
	podsRun("")
}

func TestChartRefuses(t *testing.T) {
	replaced := func(old, with string) []string { return values(t, strings.Replace(pipeline, old, with, 1)) }
	for want, args := range map[string][]string{
		"source.password holds a password": replaced("${env:PG_PASSWORD}", "hunter2"),
		"sink.password holds a password":   replaced("${file:/run/secrets/starrocks/password}", "0"),
		"sink.jdbc-url holds a password":   replaced(":9030", ":9030?password=hunter2"),
		"jdbc-url holds a password":        replaced("//starrocks", "//flink_sink:hunter2@starrocks"),
		"run it as a Job":                  replaced("slot.name: shop", "scan.startup.mode: snapshot"),
		"not YAML with a source":           replaced("sink:", "sink: ["),
		"--set-file pipeline":              values(t, ""),
		"image.repository":                 values(t, pipeline, "--set=image.repository="),
		"minimum":                          values(t, pipeline, "--set=shards=0"),
		"replicas":                         values(t, pipeline, "--set=replicas=2"),
	} {
		out, err := exec.Command("helm", append([]string{"template"}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) || strings.Contains(string(out), "hunter2") {
			t.Errorf("want a refusal with %q, got %v: %.300s", want, err, out)
		}
	}
}
