VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 15s
# Flags for demo and bench, such as: make demo ARGS=--keep
ARGS     ?=

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

LINT_VERSION := v2.16.0
PG_VERSIONS  ?= 10 13 15 17 18
# Under root PostgreSQL runs as nobody, who cannot enter root's home.
CACHE ?= $(if $(filter 0,$(shell id -u)),/var/cache,$(or $(XDG_CACHE_HOME),$(HOME)/.cache))/walrock

export CGO_ENABLED = 0

# End-to-end tests mostly wait, so more of them than there are cores run at once.
# Go's test cache cannot see the binary that they build, hence -count=1.
# Run inside its directory, go test shows which tests were left out.
E2E := go test -C e2e -count=1 -parallel 8

.PHONY: build lint test unit e2e test-versions soak fuzz demo bench clean
.PHONY: dist test-install test-browser test-deploy

build:
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/walrock ./cmd/walrock

# A linter built by an older Go cannot read newer code.
bin/golangci-lint: Makefile go.mod
	GOBIN='$(CURDIR)/bin' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

lint: bin/golangci-lint
	bin/golangci-lint run ./...

test: lint unit e2e

unit:
	go test $$(go list ./... | grep -v /e2e$$)

e2e:
	$(E2E) -timeout 20m

test-versions: $(PG_VERSIONS:%=test-postgres-%)

test-postgres-%: $(CACHE)/postgres-%/bin/postgres
	WALROCK_PG_BIN='$(<D)' $(MAKE) unit e2e GOFLAGS='$(GOFLAGS) -count=1'

.PRECIOUS: $(CACHE)/postgres-%/bin/postgres
$(CACHE)/postgres-%/bin/postgres:
	@command -v micromamba >/dev/null || { echo 'Install micromamba, which fetches each PostgreSQL version.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix '$(CACHE)/postgres-$*' --channel conda-forge 'postgresql=$*' tzdata

dist:
	deploy/dist.sh '$(VERSION)' $(PLATFORMS)

test-install: PLATFORMS = linux/$(shell go env GOARCH)
test-install: dist
	deploy/test-install.sh

# Needs Chromium.
test-browser:
	go test -tags browser -count=1 ./internal/web

TOOLS := $(CACHE)/deploy-tools/bin
test-deploy: $(TOOLS)/helm
	@command -v promtool >/dev/null || { echo 'Install promtool, which comes with Prometheus.' >&2; exit 1; }
	'$(TOOLS)/shellcheck' .ci/run deploy/*.sh deploy/debian/p*
	'$(TOOLS)/actionlint' .github/workflows/*.yml
	PATH='$(TOOLS)':"$$PATH" go test -tags deploy -count=1 ./deploy

$(TOOLS)/helm:
	@command -v micromamba >/dev/null || { echo 'Install micromamba, which fetches Helm and Kubernetes.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix '$(dir $(TOOLS))' --channel conda-forge \
		kubernetes-helm kubernetes-server kubernetes-client etcd actionlint shellcheck

soak:
	@go test ./e2e -list Torture | grep -q Torture || { echo 'No torture test was found.' >&2; exit 1; }
	WALROCK_SOAK_FAULTS=$${WALROCK_SOAK_FAULTS:-1000} $(E2E) -run Torture -v -timeout 4h

# Go fuzzes one target at a time.
fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' cmd internal); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' $$file); do \
			echo "$$file: $$target"; \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s; \
		done; \
	done

demo: build
	go build -o bin/ ./cmd/demo
	bin/demo $(ARGS)

bench: build
	go build -o bin/ ./cmd/bench
	bin/bench $(ARGS)

clean:
	rm -rf bin dist
