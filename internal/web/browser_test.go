//go:build browser

package web

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"walrock/internal/pipeline"
)

func startBrowser(t *testing.T) *rod.Browser {
	path, err := exec.LookPath(cmp.Or(os.Getenv("WALROCK_CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium, or name it in WALROCK_CHROMIUM: %v", err)
	}
	launch := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("hide-scrollbars")
	browser := rod.New().ControlURL(launch.MustLaunch()).NoDefaultDevice().MustConnect()
	t.Cleanup(func() {
		browser.MustClose()
		launch.Cleanup()
	})
	return browser
}

type tab struct {
	*rod.Page
	t      *testing.T
	server *httptest.Server
}

// open shows a snapshot, and fails the test on a script's error or a breach of the page's policy.
func open(t *testing.T, browser *rod.Browser, s pipeline.Snapshot) tab {
	server := httptest.NewServer(siteOf(s).handler())
	page := browser.MustPage().Timeout(time.Minute).WithPanic(func(failure any) { t.Fatal(failure) })
	page.MustEvalOnNewDocument(`window.faults = [];
		addEventListener("error", (e) => faults.push(e.message ?? "a file failed to load"), true);
		addEventListener("securitypolicyviolation", (e) => faults.push(e.violatedDirective));`)
	t.Cleanup(func() {
		defer server.Close()
		defer page.MustClose()
		if faults := page.MustEval(`() => faults.join("; ")`).Str(); faults != "" {
			t.Error(faults)
		}
	})
	page.MustSetViewport(1280, 800, 1, false).MustNavigate(server.URL).MustWait(`() => !!document.querySelector("#range")?.textContent`)
	return tab{page, t, server}
}

func (p tab) says(selector, want string) {
	p.t.Helper()
	if err := p.Timeout(20 * time.Second).Wait(rod.Eval(`(s, want) => !!document.querySelector(s)?.textContent.includes(want)`, selector, want)); err != nil {
		p.t.Fatalf("%s says %q, not %q", selector, p.MustElement(selector).MustText(), want)
	}
}

func (p tab) has(selector string, want int) {
	p.t.Helper()
	if got := p.MustEval(`(s) => document.querySelectorAll(s).length`, selector).Int(); got != want {
		p.t.Errorf("%d of %s, want %d", got, selector, want)
	}
}

// click does not hold on to the element, which a refresh may replace.
func (p tab) click(selector string) { p.MustEval(`(s) => document.querySelector(s).click()`, selector) }

// layouts checks that nothing sticks out sideways. It saves pictures if WALROCK_SCREENSHOTS names a directory.
func (p tab) layouts() {
	for _, layout := range []struct {
		scheme string
		width  int
	}{{"light", 1280}, {"dark", 1280}, {"light", 360}} {
		media := proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: layout.scheme}}}
		if err := media.Call(p); err != nil {
			p.t.Fatal(err)
		}
		p.MustSetViewport(layout.width, 800, 1, false).MustEval(`() => new Promise(requestAnimationFrame)`)
		if width := p.MustEval(`() => document.documentElement.scrollWidth`).Int(); width > layout.width {
			p.t.Errorf("the page is %d wide in a window of %d", width, layout.width)
		}
		if dir := os.Getenv("WALROCK_SCREENSHOTS"); dir != "" {
			p.MustScreenshotFullPage(filepath.Join(dir, fmt.Sprintf("%s-%s-%d.png", filepath.Base(p.t.Name()), layout.scheme, layout.width)))
		}
	}
}

func TestPage(t *testing.T) {
	browser := startBrowser(t)

	t.Run("healthy", func(t *testing.T) {
		p := open(t, browser, healthy())
		p.says("#verdict.good", "All 5 tables are live")
		p.says("#retained .reading", "48MiB")
		p.says("#lag .reading", "1s")
		p.says("#events", "added column coupon")
		p.has(".problem", 0)
		p.layouts()

		points := func() int {
			return len(strings.Fields(p.MustEval(`() => document.querySelector("#lag .line").getAttribute("points")`).Str()))
		}
		recent := points()
		if p.click(`[data-minutes="15"]`); recent < 30 || points() <= 120 || points() <= recent {
			t.Errorf("of the history from before the page opened, 5 minutes show %d points and 15 show %d", recent, points())
		}
		p.MustElement("#lag svg").MustHover()
		p.says("#lag .legend", "at ")

		p.server.Close()
		p.says("#verdict.bad", "walrock does not answer")
	})

	t.Run("copying", func(t *testing.T) {
		p := open(t, browser, copying())
		p.says("#verdict.busy", "2 tables are being copied")
		p.says("#rows tr", "37% of 8 GiB")
		p.layouts()
	})

	t.Run("troubled", func(t *testing.T) {
		p := open(t, browser, troubled())
		p.says("#verdict.bad", "1 table is stopped")
		p.says(".problem .fix code", `ALTER TABLE "public"."events" REPLICA IDENTITY FULL;`)
		p.says("#rows", "public."+markup)
		p.says("#events", "added column "+markup)
		p.has("main img", 0)
		p.layouts()
	})

	t.Run("retrying", func(t *testing.T) {
		p := open(t, browser, inPhase(pipeline.Retrying, "cannot reach PostgreSQL"))
		p.says(".problem", "cannot reach PostgreSQL")
		p.says("#lag .reading", "–")
		p.has(".pill.live", 0)
		p.layouts()
	})

	t.Run("thousand", func(t *testing.T) {
		p := open(t, browser, thousand())
		p.says("#range", "1–25 of 1,000")
		p.says("#rows tr", "tenant_700")
		p.has("#rows tr", 25)
		p.has(".problem", 3)
		p.layouts()
		p.click("#problems button")
		p.has(".problem", 6)
		p.click("#next")
		p.says("#range", "26–50 of 1,000")
		p.click(`[data-order="rows"]`)
		p.says("#rows tr", "tenant_999")
		p.click(`[data-state="stopped"]`)
		p.says("#range", "1–10 of 10")
		p.MustElement("#search").MustInput("TENANT_703")
		p.says("#range", "1–1 of 1")
	})
}
