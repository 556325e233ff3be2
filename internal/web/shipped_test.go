package web

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	selector = regexp.MustCompile(`\b((?:walrock|process|go)_[a-z_]+)(?:\{([^}]*)\})?`)
	matcher  = regexp.MustCompile(`(\w+)=~?"([^"]*)"`)
	grouping = regexp.MustCompile(`by \(([^)]*)\) \((?:rate\(|max_over_time\()?(\w+)`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), `\"`, `"`)
}

func TestAlertsAndDashboardAskForWhatExists(t *testing.T) {
	scraped := scrape(t, troubled())
	for _, path := range []string{"deploy/chart/monitoring/alerts.yaml", "deploy/chart/monitoring/dashboard.json"} {
		mustExist := func(series string) {
			if !regexp.MustCompile("(?m)^" + series).MatchString(scraped) {
				t.Errorf("%s asks for %s, which is not served", path, series)
			}
		}
		text := strings.ReplaceAll(read(t, path), "$slot", "warehouse")
		selectors, groupings := selector.FindAllStringSubmatch(text, -1), grouping.FindAllStringSubmatch(text, -1)
		if len(selectors) == 0 || len(groupings) == 0 {
			t.Errorf("%s has no query", path)
		}
		for _, s := range selectors {
			mustExist(s[1] + "[{ ]")
			for _, m := range matcher.FindAllStringSubmatch(s[2], -1) {
				for value := range strings.SplitSeq(m[2], "|") {
					mustExist(s[1] + `\{.*\b` + m[1] + `="` + value + `"`)
				}
			}
		}
		for _, g := range groupings {
			for label := range strings.SplitSeq(g[1], ", ") {
				if label != "namespace" && label != "job" { // Prometheus adds these
					mustExist(g[2] + `\{.*\b` + label + "=")
				}
			}
		}
	}
}

func TestEveryMetricAndAlertIsDocumented(t *testing.T) {
	manual := read(t, "docs/monitoring.md")
	shipped := scrape(t, troubled()) + read(t, "deploy/chart/monitoring/alerts.yaml")
	names := regexp.MustCompile(`(?:# TYPE |alert: )([wW]alrock\w+)`).FindAllStringSubmatch(shipped, -1)
	if len(names) == 0 {
		t.Fatal("found no metric or alert")
	}
	for _, name := range names {
		if !strings.Contains(manual, "`"+name[1]+"`") {
			t.Errorf("docs/monitoring.md lacks %s", name[1])
		}
	}
}
