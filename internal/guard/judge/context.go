package judge

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/config"
)

// contextsOf names what tells a program which account, cluster or database to work on, beside its arguments.
func contextsOf(program string) []string {
	switch program {
	case "aws", "cdk", "sam", "eksctl", "serverless", "sls":
		return []string{"AWS_PROFILE"}
	case "kubectl", "k", "oc", "helm", "helmfile", "flux", "skaffold", "velero":
		return []string{effect.KubeContext, effect.KubeNamespace}
	case "terraform", "tofu", "terragrunt":
		return []string{effect.TerraformWorkspace, "AWS_PROFILE"}
	case "docker", "docker-compose":
		return []string{effect.DockerContext, "DOCKER_HOST"}
	case "gcloud", "gsutil", "bq":
		return []string{effect.CloudProject}
	case "psql", "dropdb", "pg_restore":
		return []string{"PGHOST", "PGDATABASE", "PGSERVICE"}
	case "mysql", "mariadb", "mysqladmin":
		return []string{"MYSQL_HOST"}
	case "rails", "rake":
		return []string{"RAILS_ENV", "DATABASE_URL"}
	case "prisma":
		return []string{"DATABASE_URL"}
	}
	return nil
}

// isToolSetting tells kube_context and its kin, which have a value whichever program runs, from variables and the folder.
func isToolSetting(name string) bool { return name != effect.Folder && name != strings.ToUpper(name) }

// heeds reports whether the settings of tools that the rule's context names mean anything to a program.
// A rule that names the program has said so itself.
func (m matcher) heeds(c effect.Command) bool {
	for name := range m.Context {
		if m.Program == "" && isToolSetting(name) && !slices.Contains(contextsOf(c.Name), name) {
			return false
		}
	}
	return true
}

// inContext reports whether the command at this position surely runs with all that the rule's context names.
func (m matcher) inContext(position int) bool {
	return len(m.Context) == 0 || position > 0 && m.heeds(m.Report.Commands[position-1]) && m.fitsContext(position, false)
}

// mayBeInContext also counts a value that is only known when the command runs.
func (m matcher) mayBeInContext(position int) bool {
	return len(m.Context) == 0 || position > 0 && m.fitsContext(position, true)
}

func (m matcher) fitsContext(position int, ifUnknown bool) bool {
	lookUp := m.Report.Commands[position-1].Context
	if lookUp == nil {
		return false
	}
	for name, pattern := range m.Context {
		value, known := lookUp(name)
		if name == effect.Folder {
			pattern, value = m.folder(pattern), filepath.ToSlash(value)
		}
		if known && !matchWord(pattern, value) || !known && !ifUnknown {
			return false
		}
	}
	return true
}

// folder anchors the pattern for a working folder.
func (m matcher) folder(pattern string) string {
	if pattern = m.Settings.InHome(pattern); filepath.IsAbs(pattern) || strings.HasPrefix(pattern, "*") {
		return path.Clean(pattern)
	}
	return path.Join(config.LiteralPath(m.top()), pattern)
}

// exactContext notes where a command has an effect, as far as its arguments do not say. What a person
// approved for staging must not pass in production.
func exactContext(c effect.Command, e effect.Effect) (context map[string]string, known bool) {
	if c.Context == nil || c.Machine != "" {
		return nil, true
	}
	names := contextsOf(c.Name)
	if worksOnFolder(c, e) {
		names = append(names, effect.Folder)
	}
	for _, name := range names {
		value, known := c.Context(name)
		if !known {
			return nil, false
		}
		if context == nil {
			context = map[string]string{}
		}
		if context[name] = config.Escape(value); name == effect.Folder {
			context[name] = config.LiteralPath(value)
		}
	}
	return context, true
}

// worksOnFolder reports whether the same command may hit something else in another folder, as
// `terraform destroy` and `npm publish` do.
func worksOnFolder(c effect.Command, e effect.Effect) bool {
	if e.Path != "" || e.Kind == effect.System || e.Kind == effect.RunDownloaded {
		return false
	}
	const namingTheirTarget = "aws az gcloud gsutil bq kubectl oc helm docker psql dropdb mysql mariadb mongosh redis-cli"
	readsProject := slices.ContainsFunc(c.Args, func(arg string) bool { return words.Fits("-f* -k* --file* --kustomize* compose . ./*", arg) })
	return readsProject || !words.Has(namingTheirTarget, c.Name)
}
