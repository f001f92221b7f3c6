.PHONY: measure-masking

# False masks in published code, recall on generated secrets, and speed. The hosts come with "make e2e".
MASK_TEXT ?= $(shell go env GOMODCACHE):$(CURDIR)/.cache/hosts/node_modules
measure-masking: bench-masking
	go test ./internal/guard/mask -timeout 30m -v -run 'FalseMasks|Recall' -bench . -args -text '$(MASK_TEXT)'

# What masking costs the whole of posttool.
.PHONY: bench-masking
bench-masking: build
	go test ./hook -run '^$$' -bench Masking -benchtime 3s -args -posttool '$(CURDIR)/bin/posttool'
