# "make install" also links belay and install-hooks into $(PREFIX)/bin, if that is set.
PREFIX ?=
# Passed on to install-hooks by "make install", as in HOOKS="--host codex".
HOOKS ?=
VERSION ?= $(shell sed -n 's/^var Number = "\(.*\)"/\1/p' internal/base/version/version.go)
# Flags for "make bench", as in BENCH="-only start -against ../other/bin".
BENCH ?=
FUZZTIME ?= 5m
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

GO_BUILD = CGO_ENABLED=0 go build -trimpath -buildvcs=false \
	-ldflags '-s -w -buildid= -X github.com/belay-hooks/belay/internal/base/version.Number=$(VERSION)'
# Builds every program into a folder. The two that start on every call leave HTTP to stop.
SLIM = ./cmd/pretool ./cmd/posttool
# Go's older collector touches fewer pages in a program that exits so soon. This is empty where Go has dropped it.
OLD_GC = $(shell GOEXPERIMENT=nogreenteagc go env GOEXPERIMENT 2>/dev/null)
programs = $(GO_BUILD) -o $(1)/ $(filter-out $(SLIM),$(wildcard ./cmd/*)) && \
	GOEXPERIMENT=$(OLD_GC) $(GO_BUILD) -tags slim -o $(1)/ $(SLIM)
LINT_VERSION = v2.15.0
LINT = .cache/golangci-lint-$(LINT_VERSION)/golangci-lint

.PHONY: build install uninstall test lint e2e e2e-kimi e2e-openclaw bench fuzz dist clean

build:
	$(call programs,bin)

install: build
	bin/install-hooks --global --governance $(HOOKS)
ifdef PREFIX
	mkdir -p "$(PREFIX)/bin"
	for name in belay install-hooks; do ln -sf "$$HOME/.local/share/belay/bin/$$name" "$(PREFIX)/bin/$$name" || exit; done
endif

uninstall:
	go run ./cmd/install-hooks --purge
ifdef PREFIX
	rm -f "$(PREFIX)/bin/belay" "$(PREFIX)/bin/install-hooks"
endif

test:
	go test -race -timeout 40m ./...

lint: $(LINT)
	go vet -tags e2e ./...
	go vet -tags slim $(SLIM)
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	$(LINT) run --build-tags e2e ./...

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

e2e: build .cache/hosts/installed
	go test -tags e2e -count=1 -timeout 30m -v ./e2e

# Needs Node.js 22.19 or later on the PATH.
e2e-kimi: build .cache/kimi/installed
	E2E_KIMI=1 go test -tags e2e -count=1 -v -run Kimi ./e2e

# Needs Node.js 24.16 or later on the PATH.
e2e-openclaw: build .cache/openclaw/installed
	go test -tags e2e -count=1 -timeout 30m -v ./e2e/openclaw

.cache/%/installed: e2e/%/package.json
	mkdir -p $(@D)
	cp $< $(@D)
	cd $(@D) && npm install --no-audit --no-fund --no-package-lock --ignore-scripts
	touch $@

bench: build
	$(GO_BUILD) -o .cache/empty ./internal/dev/bench/empty
	go run ./internal/dev/bench $(BENCH) bin .cache/empty

# Go fuzzes one target at a time. Without a limit, shrinking a find can take most of a run.
fuzz:
	grep -r --include='*_test.go' --exclude-dir=.cache -o '^func Fuzz[A-Za-z0-9_]*' . | while read -r file name; do \
		echo "$${file%/*} $$name"; \
		go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "$${file%/*}" || exit; \
	done

dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; dir=dist/belay_$(VERSION)_$${os}_$$arch; \
		export GOOS=$$os GOARCH=$$arch; $(call programs,$$dir) && \
		cp -R $(wildcard LICENSE README.md CHANGELOG.md docs) $$dir/ || exit; \
	done
	go run ./internal/dev/pack dist/*/
	rm -rf dist/*/

include $(wildcard mk/*.mk)

clean:
	rm -rf bin dist
