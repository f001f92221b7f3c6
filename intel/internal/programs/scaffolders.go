package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

// scaffolder is a program that fills a folder from a template. It refuses a folder that is in use, unless it is forced.
type scaffolder struct {
	names, prefixes list
	verbs           list // the word that makes it do so, if it needs one
	force           list
	templates       int  // operands that name the template, before the one that names the folder
	folder          list // options that name the folder instead
	items           list // templates that make one file, not a project

	hit, miss string
}

var scaffolders = []scaffolder{
	{
		names: list{"create"}, prefixes: list{"create-"},
		force: list{"-f", "--force", "--overwrite"},
		hit:   "npm create vite@latest . -- --overwrite", miss: "npm create vite@latest web -- --overwrite",
	},
	{
		names: list{
			"rails", "ng", "laravel", "jekyll", "vue", "nuxi", "nuxt", "flutter", "dart", "sv", "astro", "quasar", "ember", "hexo",
			"specify", "angular", "cabal", "func", "mdbook", "forge", "hardhat", "anchor", "truffle",
		},
		verbs:  list{"new", "create", "init", "app:update"},
		force:  list{"-f", "--force", "--overwrite", "--force-clean", "--clear", "--no-dir-check"},
		folder: list{"--directory"},
		hit:    "rails new . --force", miss: "rails generate model User --force",
	},
	{
		names: list{"express", "express-generator", "putup"},
		force: list{"-f", "--force"},
		hit:   "npx express-generator --force", miss: "npx express-generator --force api",
	},
	{
		names: list{"degit", "tiged", "giget", "gitpick"},
		force: list{"-f", "--force", "--force-clean", "--overwrite"}, templates: 1, folder: list{"--dir"},
		hit: "npx degit --force acme/starter", miss: "npx degit acme/starter",
	},
	{
		names: list{"copier"},
		verbs: list{"copy", "recopy"}, force: list{"-f", "-w", "--force", "--overwrite"}, templates: 1,
		hit: "copier copy --overwrite gh:acme/starter .", miss: "copier copy gh:acme/starter .",
	},
	{
		names: list{"cookiecutter", "ccds"},
		force: list{"-f", "--overwrite-if-exists"}, templates: 1, folder: list{"-o", "--output-dir"},
		hit: "cookiecutter -f gh:acme/starter", miss: "cookiecutter -f gh:acme/starter -o /tmp/new",
	},
	{
		names: list{"ionic"},
		verbs: list{"start"}, force: list{"--force"},
		hit: "ionic start . blank --force", miss: "ionic start app blank --force",
	},
	{
		names: list{"cruft"},
		verbs: list{"create"}, force: list{"-f", "--overwrite-if-exists"}, templates: 1, folder: list{"--output-dir"},
		hit: "cruft create -f gh:acme/starter", miss: "cruft create gh:acme/starter",
	},
	{
		names: list{"svn"},
		verbs: list{"export"}, force: list{"--force"}, templates: 1,
		hit: "svn export --force https://example.com/trunk .", miss: "svn export --force https://example.com/trunk new",
	},
	{
		names: list{"yo", "jhipster"},
		force: list{"-f", "--force"}, templates: 1,
		hit: "yo webapp --force", miss: "yo webapp",
	},
	{
		names: list{"dotnet", "pulumi"},
		verbs: list{"new"}, force: list{"-f", "--force"}, templates: 1, folder: list{"-o", "--output", "--dir"},
		items: list{
			"gitignore", "gitattributes", "editorconfig", "globaljson", "nugetconfig", "tool-manifest", "sln", "class", "interface",
			"record", "enum", "page", "razorcomponent", "buildprops", "packagesprops", "update", "install", "uninstall",
		},
		hit: "dotnet new webapi --force", miss: "dotnet new webapi --force -o api",
	},
	{
		names: list{"gradle", "cargo", "cargo-generate", "tauri"},
		verbs: list{"init", "generate"}, force: list{"-f", "--force", "--overwrite"}, folder: list{"--destination"},
		hit: "gradle init --overwrite", miss: "gradle init",
	},
}

func applyScaffolders(p *proc.Proc) {
	for i := range scaffolders {
		if s := &scaffolders[i]; isNamed(s.names, s.prefixes, p.Name) {
			s.apply(p)
		}
	}
	scaffoldHere(p)
}

// scaffoldHere knows any other scaffolder by its command line: it is forced to start a project in this very folder.
func scaffoldHere(p *proc.Proc) {
	starts := func(word string) bool { return words.Fits("new *.new init create scaffold bootstrap", word) }
	if len(p.Args) < 2 || !slices.ContainsFunc(p.Args[:2], starts) {
		return
	}
	const force = "--force --overwrite --overwrite-files --overwrite-existing --replace-directory"
	line := args.Parse(p.Args, "-f -k -C -s --filename --source --source-root --from --context")
	isHere := func(word string) bool { return words.Has(". ./", word) || word == p.Dir }
	here := slices.ContainsFunc(line.Operands, isHere) || isHere(line.Value("--dir --directory --path --output --output-path"))
	if here && (line.Has(force) || saysYes(p)) && !isDryRun(line) {
		replaceAll(p, ".")
	}
}

func (s *scaffolder) apply(p *proc.Proc) {
	line := args.Style{Switches: s.force}.Parse(p.Args, spaced(s.folder, list{"-t", "--template", "--example"}))
	agreed := s.verbs == nil && saysYes(p)
	if !line.Has(spaced(s.force)) && !agreed || isDryRun(line) || slices.Contains(s.items, line.Operand(1)) {
		return
	}
	skip := s.templates
	if s.verbs != nil {
		if !slices.Contains(s.verbs, line.Operand(0)) {
			return
		}
		skip++
	}
	// What looks like a folder's name may be the value of an option.
	folders := line.Values(spaced(s.folder))
	for i := skip; i < len(line.Operands) && len(folders) == 0; i++ {
		if !line.Loose[i] || p.IsDir(line.Operands[i]) {
			folders = line.Operands[i : i+1]
		}
	}
	if named := line.Has("-n --name"); len(folders) > 0 || !named {
		replaceAll(p, cmp.Or(last(folders), "."))
	}
}

// saysYes reports whether a program that asks before it overwrites gets its answer from a pipe.
func saysYes(p *proc.Proc) bool { return words.Has("y yes", strings.TrimSpace(p.Stdin)) }

// replaceAll records that any file in a folder may be replaced. Those of git and other tools, in hidden folders, are left.
func replaceAll(p *proc.Proc, folder string) {
	if !p.IsDir(folder) {
		return
	}
	root := p.Clean(p.Abs(folder))
	match := func(file string, dir bool) bool {
		top, _, nested := strings.Cut(proc.Below(root, file), "/")
		return top != "" && !dir && (!nested || top[0] != '.') && top != places.ProjectFile && top != ".git"
	}
	p.Delete(p.New(value.Hole{Found: &value.Found{Root: root, Shown: folder, Pattern: "the files", Match: match}}), false)
}
