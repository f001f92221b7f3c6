.PHONY: systems-tools test-windows test-arm64 test-systems-quick measure-limits

# What "make test-windows" and "make test-arm64" hand to go test, as in TESTS="-run Lock ./internal/base/files".
TESTS ?=
QUICK_TESTS = -run '^Test(System|Locks|WriteWaits|Resolve|GitBash|FileToolsOnWindows)' . ./internal/base/files ./internal/guard/policy

# The tests of the other packages need a POSIX shell or links, or compare POSIX paths.
WINE_PACKAGES = . ./internal/base/... ./internal/host/... ./internal/app/replay ./internal/app/scope ./intel/internal/shell \
	$(addprefix ./internal/guard/,forward mask policy) $(addprefix ./internal/state/,checkpoint config journal permit spool)
WINE_TESTS = -short -skip "^($$(grep ^Test internal/dev/wine/skipped.txt | paste -sd'|'))" $(WINE_PACKAGES)

# Debian's or Ubuntu's packages for the two targets below.
systems-tools:
	command -v wine && command -v x86_64-w64-mingw32-ld && command -v qemu-aarch64-static || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
			wine wine64 binutils-mingw-w64-x86-64 qemu-user-static; }

WINE_OVERLAY = {"Replace": {"$(shell go env GOROOT)/src/internal/syscall/windows/wine.go": "$(CURDIR)/internal/dev/wine/removal.go.txt"}}

# Wine has no Go and no git, so the programs are built here, with a git.exe that hands its work to this machine's git.
test-windows:
	WINEPREFIX=$$(mktemp -d) && export WINEPREFIX GOOS=windows GOARCH=amd64 && \
	trap 'internal/dev/wine/run --stop; rm -rf "$$WINEPREFIX"' EXIT && trap exit INT TERM && \
	internal/dev/wine/run --start && \
	echo '$(WINE_OVERLAY)' >"$$WINEPREFIX/overlay.json" && export GOFLAGS="$$GOFLAGS -overlay=$$WINEPREFIX/overlay.json" && \
	$(call programs,"$$WINEPREFIX/drive_c/programs") && $(GO_BUILD) -o "$$WINEPREFIX/drive_c/tools/" ./internal/dev/wine/git && \
	go test -timeout 30m -exec "$(CURDIR)/internal/dev/wine/run" $(or $(TESTS),$(WINE_TESTS))

# Three packages start too many programs for an emulator.
ARM64_TESTS = -short $$(go list ./... | grep -Ev '/(cmd/stop|app/install|app/probe)$$')

test-arm64:
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 internal/dev/qemu/run go test -timeout 60m $(or $(TESTS),$(ARM64_TESTS))

test-systems-quick: systems-tools
	$(MAKE) test-windows test-arm64 TESTS="$(QUICK_TESTS)"

# Processor time and memory of pretool on oversized calls of every shape. LIMITS holds flags, as in LIMITS="-only braces".
measure-limits: build
	go run ./internal/dev/limits $(LIMITS) bin/pretool
