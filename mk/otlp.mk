.PHONY: e2e-otlp

# The export against the OpenTelemetry Collector's own receiver, which only this module depends on.
e2e-otlp: build
	cd e2e/otlp && go vet . && go test -count=1 -v .
