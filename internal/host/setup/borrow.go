package setup

import (
	"runtime"
	"slices"
)

// A host that borrows another's entries drops their args and hands the command to a shell. That
// works until the path needs quotes: then the entry fails, and the borrower refuses every call.

// Lending gives the host as it must spell its entries in a scope, for those who borrow them. A
// borrower counts if it is in use or about to be wired, or if it asks no more than a key of its own.
func (h *Host) Lending(m Machine, scope Scope, wired []*Host) *Host {
	lender := *h
	for _, b := range All() {
		switch {
		case b.Borrows.From != h.Facts || !slices.Contains(b.Borrows.Scopes, scope):
		case b.lineKey() != "":
			lender.borrowers = append(lender.borrowers, b)
		case runtime.GOOS != "windows" && (b.inUse(m) || slices.Contains(wired, b)):
			lender.quotesInShell = true
		}
	}
	return &lender
}

// lineKey is the key under which the host looks first for a line to hand to its shell, if any.
func (h *Host) lineKey() string { return h.lineKeys[h.shell()] }

// UnstartableLoans lists the files of another host in which this one finds an entry for pretool
// that it cannot start.
func (h *Host) UnstartableLoans(m Machine) (paths []string) {
	for _, scope := range h.Borrows.Scopes {
		lender := Named(h.Borrows.From.Name)
		for _, path := range lender.Files(m, scope) {
			f, err := lender.Open(path)
			if err == nil && slices.ContainsFunc(lender.Entries(f), h.cannotStart) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (h *Host) cannotStart(e Entry) bool {
	return e.Program() == Pretool && e.IsExec() && NeedsQuotes(e.Command()) && e.Fields[h.lineKey()] == nil
}
