package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/setup"
)

func (in *installer) uninstall(targets []target) {
	total := 0
	for _, t := range targets {
		removed, err := in.uninstallFrom(t)
		total += removed
		if err != nil {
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
		content, readErr := files.Read(t.files()[0], 64<<20)
		if untouched := readErr == nil && !bytes.Contains(content, []byte("belay")); untouched && len(in.Host) == 0 {
			return 0, nil // a broken file of another host than was meant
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
			rewrites = append(rewrites, rewrite{path: f.Path, before: f.Content, after: after, bare: f.Bytes()})
		}
	}
	if err := in.apply(rewrites); err != nil || in.DryRun {
		return removed, err
	}
	for _, f := range d.all() {
		if r.of(f).NoFolder {
			_ = os.Remove(filepath.Dir(f.Path)) // it stays if anything else has moved in
		}
		if r.of(f).NoParent {
			_ = os.Remove(filepath.Dir(filepath.Dir(f.Path)))
		}
	}
	_ = os.Remove(in.receiptPath(t))
	return removed, nil
}

// purge deletes the programs only once no known entry names them.
func (in *installer) purge() error {
	targets, _ := in.targets(setup.All())
	targets, damaged := in.addReceipts(targets)
	targets = in.addCurrentProject(targets)
	in.describeMissingProjects(targets)
	in.uninstall(targets)
	for _, path := range damaged {
		in.fail(fmt.Errorf("the receipt %s is damaged, so the project that it stood for may still name the programs: "+
			"run install-hooks --uninstall in each project that you wired, or delete the receipt if there is none", path))
	}
	if in.failed {
		return errors.New("the programs stay, because a host that cannot find its hook refuses every call")
	}
	dir := in.staged(in.programs)
	if !exists(dir) {
		return nil
	}
	if !in.DryRun {
		err := errors.Join(in.withdrawCommands(), removePrograms(dir), os.RemoveAll(in.receiptDir()), os.RemoveAll(setup.ManifestPath(dir)))
		if err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(dir))
	}
	in.say("%s %s; your settings stay in %s", in.did("deleted", "delete"), dir, in.staged(in.settingsPath()))
	in.say("Restart the agents that are running: they still call the hooks.")
	if !in.Managed {
		in.say("The journal, snapshots and checkpoints stay in %s. They hold copies of your files, secrets included.",
			places.State(in.at.Home, in.at.Getenv))
	}
	return nil
}

// addReceipts adds the targets that only a receipt tells of, and lists the receipts that lead to none.
func (in *installer) addReceipts(targets []target) (_ []target, damaged []string) {
	receipts, err := os.ReadDir(in.receiptDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return targets, []string{in.receiptDir()}
	}
	for _, file := range receipts {
		path := filepath.Join(in.receiptDir(), file.Name())
		standsFor := func(t target) bool { return t.host != nil && len(t.files()) > 0 && in.receiptPath(t) == path }
		if filepath.Ext(path) != ".json" || slices.ContainsFunc(targets, standsFor) {
			continue
		}
		r := in.readReceipt(path)
		t := target{setup.Named(r.Host), r.Scope, in.at}
		t.at.Project, t.at.Getenv = r.Project, func(name string) string { return r.Variables[name] }
		if standsFor(t) {
			targets = append(targets, t)
		} else {
			damaged = append(damaged, path)
		}
	}
	return targets, damaged
}

// addCurrentProject adds the entries here that name the programs and have no receipt, as in a
// project that was moved or copied.
func (in *installer) addCurrentProject(targets []target) []target {
	namesPrograms := func(e setup.Entry) bool {
		words := setup.Split(e.Line(), nil).Words
		return isOurs(e) && slices.ContainsFunc(words, func(word string) bool { return places.Within(filepath.FromSlash(word), in.programs) })
	}
	for _, h := range setup.All() {
		t := target{h, setup.Project, in.at}
		if len(t.files()) == 0 || slices.ContainsFunc(targets, t.sameFile) {
			continue
		}
		if d, err := t.open(); err == nil && slices.ContainsFunc(d.entries(), namesPrograms) {
			targets = append(targets, t)
		}
	}
	return targets
}

// describeMissingProjects names the wired projects that are gone. Most were deleted, so they keep no programs.
func (in *installer) describeMissingProjects(targets []target) {
	for _, t := range targets {
		if t.scope == setup.Project && !exists(t.at.Project) {
			file, _ := filepath.Rel(t.at.Project, t.files()[0])
			in.warn("warning: the project %s is gone; if it was moved, see that its %s no longer names Belay", t.at.Project, file)
		}
	}
}
