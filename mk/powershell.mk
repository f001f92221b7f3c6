.PHONY: oracle-powershell

# Compares the parser, the aliases and the parameter names with the real PowerShell's. Needs micromamba.
oracle-powershell: .cache/powershell/bin/pwsh
	go test -count=1 -v -run Oracle ./intel/internal/powershell -generated 4000

.cache/powershell/bin/pwsh:
	micromamba create -y -p "$(CURDIR)/.cache/powershell" -c conda-forge powershell
