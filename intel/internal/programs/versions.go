package programs

import (
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

const (
	revertsChanges   = "discard uncommitted changes"
	deletesUntracked = "delete the files that are not under version control"
)

// versionControlTools are git's kin, whose state Belay cannot ask for.
var versionControlTools = []tool{
	{
		names: list{"svn"}, valued: list{"--depth", "--changelist", "--cl", "--targets"},
		verbs: []verb{{
			when: forms{{words: steps{{"revert"}}}, {words: steps{{"delete", "del", "rm", "remove"}}, with: list{"--force"}}},
			does: discardsWork, detail: revertsChanges,
			hit: "svn revert -R .", miss: "svn revert src/app.py",
		}, {
			when: forms{{words: steps{{"cleanup"}}, with: list{"--remove-unversioned", "--remove-ignored"}}},
			does: discardsWork, detail: deletesUntracked,
			hit: "svn cleanup --remove-unversioned", miss: "svn cleanup",
		}},
	},
	{
		names: list{"hg", "chg", "sl"}, valued: list{"-r", "-R", "-d", "-I", "-X", "--rev", "--repository", "--cwd", "--config"},
		harmless: forms{{with: list{"-n"}}, {words: steps{{"purge", "clean"}}, with: list{"-p", "--print"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"rev", "reve*"}}}, {words: steps{{"remove", "rm"}}, with: list{"-f", "--force"}}},
			does: discardsWork, detail: revertsChanges,
			hit: "hg revert --all --no-backup", miss: "hg revert --all -n",
		}, {
			when: forms{{words: steps{{"up", "upd*", "checkout", "co", "goto"}}, with: list{"-C", "--clean"}}},
			does: rewindsWork, detail: revertsChanges,
			hit: "hg update -C default", miss: "hg update default",
		}, {
			when: forms{{words: steps{{"purge", "clean"}}}},
			does: discardsWork, detail: deletesUntracked,
			hit: "hg purge", miss: "hg purge --print",
		}, {
			when: forms{
				{words: steps{{"strip"}}, with: list{"--no-backup", "-f", "--force"}},
				{words: steps{{"rollback"}}},
				{words: steps{{"shelve"}}, with: list{"-d", "--delete", "--cleanup"}},
			},
			does: rewindsWork, detail: "drop commits or shelved work",
			hit: "hg strip --no-backup tip", miss: "hg shelve",
		}},
	},
	{
		names: list{"bzr", "brz", "fossil", "darcs", "pijul", "cvs", "p4", "tf", "cm"}, valued: list{"-c", "-r"},
		harmless: forms{{with: list{"-n", "--preview"}}, {words: steps{{"revert"}}, with: list{"-k", "--keep"}}},
		verbs: []verb{{
			when: forms{
				{words: steps{{"revert", "undo", "reset"}}},
				{words: steps{{"update", "up"}}, with: list{"-C"}},
				{words: steps{{"sync", "checkout", "co"}}, with: list{"-f", "--force"}},
				{words: steps{{"shelve"}}, with: list{"--destroy"}},
				{words: steps{{"obliterate", "unpull"}}},
			},
			does: discardsWork, unless: revertsOnlyUnchanged, detail: revertsChanges,
			hit: "p4 revert //...", miss: "p4 revert -a",
		}, {
			when: forms{{words: steps{{"clean", "clean-tree", "scorch"}}}},
			does: discardsWork, detail: deletesUntracked,
			hit: "fossil clean --force", miss: "fossil clean -n",
		}},
	},
	{
		names: list{"jj"}, valued: list{"-R", "-r", "--expire"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"op", "operation"}, {"abandon"}}},
				{words: steps{{"util"}, {"gc"}}, with: list{"--expire"}},
			},
			does: rewindsWork, detail: "erase the log from which lost work is recovered",
			hit: "jj op abandon ..@-", miss: "jj abandon",
		}},
	},
	{
		names: list{"dvc"}, harmless: forms{{with: list{"--dry"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"checkout", "pull"}}, with: list{"-f", "--force"}}, {words: steps{{"destroy", "gc"}}}},
			does: rewindsWork, detail: "discard data that is not saved elsewhere",
			hit: "dvc checkout --force", miss: "dvc checkout",
		}},
	},
	{
		names: list{"repo", "gclient"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"sync"}}, with: list{"--force-checkout", "--force-remove-dirty", "--reset"}},
				{words: steps{{"revert"}}},
			},
			does: rewindsWork, detail: revertsChanges,
			hit: "gclient sync --reset", miss: "gclient sync",
		}},
	},
}

func revertsOnlyUnchanged(p *proc.Proc, line args.Line) bool {
	return p.Name == "p4" && line.Begins("revert") && line.Has("-a")
}

// discardWork records that a version control system drops the changes in objects, or in the whole tree.
// Single files are left for a snapshot to keep.
func discardWork(p *proc.Proc, detail string, objects []string) {
	isFile := func(word string) bool { return p.Exists(word) && !p.IsDir(word) }
	if len(objects) == 0 {
		objects = []string{"."}
	}
	for _, word := range objects {
		if isFile(word) {
			p.Write(word, effect.Empty, value.Unknown)
			continue
		}
		if !p.IsDir(word) { // a pattern, a revision or a depot's path
			word = "."
		}
		e := p.Locate(word, true)
		e.Kind, e.Op, e.Detail = effect.Destroy, effect.WorkTree, detail
		p.Emit(e)
	}
}
