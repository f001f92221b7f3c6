package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/setup"
)

func (in *installer) uninstall(targets []target) {
	total := 0
	for _, t := range targets {
		removed, err := in.uninstallFrom(t)
		if total += removed; err != nil {
			in.fail(fmt.Errorf("%s: %w; the file was left alone", t.host.Name, err))
		} else if removed > 0 {
			in.say("%s: %s %d hooks from %s", t.host.Name, in.did("removed", "remove"), removed, t.files()[0])
		}
	}
	if total == 0 && !in.failed && len(targets) > 0 {
		in.say("There are no hooks of Belay's in the %s settings.", in.scope())
	}
}

func (in *installer) uninstallFrom(t target) (removed int, err error) {
	defer t.lock(in.DryRun)()
	d, err := t.open()
	if err != nil {
		if content, readErr := files.Read(t.files()[0], 64<<20); len(in.Host) == 0 && readErr == nil && !bytes.Contains(content, []byte("belay")) {
			return 0, nil // a broken file of a host that Belay never touched
		}
		return 0, err
	}
	r := in.readReceipt(in.receiptPath(t))
	if removed, err = d.unwire(r); err != nil {
		return 0, err
	}
	var rewrites []rewrite
	for _, f := range slices.Backward(d.all()) {
		after := r.of(f).restore(f)
		if removed > 0 && (!bytes.Equal(after, f.Content) || after == nil && f.Content != nil) {
			rewrites = append(rewrites, rewrite{f.Path, f.Content, after})
		}
	}
	if err := in.apply(rewrites); err != nil || in.DryRun {
		return removed, err
	}
	for _, f := range d.all() {
		if r.of(f).NoFolder {
			_ = os.Remove(filepath.Dir(f.Path)) // it stays if anything else has moved in
		}
	}
	_ = os.Remove(in.receiptPath(t))
	return removed, nil
}

// purge deletes the programs only once no known entry names them.
func (in *installer) purge() error {
	targets, _ := in.targets(setup.All())
	receipts, _ := os.ReadDir(in.receiptDir())
	for _, file := range receipts {
		r := in.readReceipt(filepath.Join(in.receiptDir(), file.Name()))
		t := target{setup.Named(r.Host), r.Scope, in.at}
		t.at.Project, t.at.Getenv = r.Project, func(name string) string { return r.Variables[name] }
		if t.host != nil && len(t.files()) > 0 && !slices.ContainsFunc(targets, func(known target) bool { return known.files()[0] == t.files()[0] }) {
			targets = append(targets, t)
		}
	}
	if in.uninstall(targets); in.failed {
		return errors.New("the programs stay, because a host that cannot find its hook refuses every call")
	}
	dir := in.staged(in.programs)
	if !exists(dir) {
		return nil
	}
	if !in.DryRun {
		if err := errors.Join(os.RemoveAll(dir), os.RemoveAll(in.receiptDir()), os.RemoveAll(setup.ManifestPath(dir))); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(dir))
	}
	in.say("%s %s; your settings, journal and snapshots stay", in.did("deleted", "delete"), dir)
	return nil
}
