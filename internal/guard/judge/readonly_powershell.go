package judge

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// readingCmdlets write no file and start no program, whatever their arguments. Their script blocks are looked into.
	readingCmdlets = "get-childitem gci dir ls get-content gc type cat get-item gi get-itemproperty gp get-location gl pwd " +
		"set-location sl cd chdir push-location pushd pop-location popd test-path resolve-path rvpa convert-path join-path split-path " +
		"select-string sls select-object select where-object where ? sort-object group-object group measure-object measure " +
		"compare-object compare diff get-unique gu format-table ft format-list fl format-wide fw format-hex out-string out-null out-host " +
		"write-output write echo write-host write-warning write-error convertfrom-json convertto-json convertfrom-csv import-csv " +
		"get-filehash get-acl get-date get-process gps ps get-service gsv get-member gm get-command gcm get-psdrive get-nettcpconnection " +
		"start-sleep sleep findstr tasklist netstat"
	// readingMethods are those of strings, and the ones of files and paths that change nothing.
	readingMethods = "trim trimstart trimend tolower toupper tostring split substring contains startswith endswith indexof lastindexof " +
		"padleft padright join round min max isnullorempty isnullorwhitespace readalltext readalllines readallbytes exists getfullpath " +
		"getfilename adddays addhours addminutes"
	// plainTypes do nothing when a value is converted to them, unlike IO.StreamWriter, which empties a file.
	plainTypes = "string int long double bool char array pscustomobject ordered regex datetime math " +
		"io.file io.path io.directory console text.encoding"
)

func powerShellOnlyReads(command string) bool {
	const longest = 2 << 10 // a longer command is seldom one that reads
	if len(command) > longest {
		return false
	}
	script, err := syntax.Parse(command)
	return err == nil && syntax.All(script, nodeOnlyReads)
}

func nodeOnlyReads(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Command:
		return commandOnlyReads(n)
	case *syntax.Pipeline:
		return !n.Background && !slices.ContainsFunc(n.Stages, func(s syntax.Stage) bool {
			return slices.ContainsFunc(s.Redirects, redirectsToFile)
		})
	case *syntax.Assign:
		return isOwnVariable(n.Target) || isConsoleSetting(n.Target)
	case *syntax.ForEach:
		return isOwnVariable(n.Variable)
	case *syntax.Unary:
		return n.Op != "++" && n.Op != "--" || isOwnVariable(n.Operand)
	case *syntax.Member:
		return !n.Call || words.Has(readingMethods, lowerWord(n.Name))
	case *syntax.Type:
		return words.Has(plainTypes, strings.TrimPrefix(strings.ToLower(n.Name), "system."))
	case *syntax.Binary:
		return n.Op != "-as"
	case *syntax.Function, *syntax.Class, *syntax.Using, *syntax.Verbatim:
		return false
	}
	return true
}

func redirectsToFile(r syntax.Redirect) bool {
	v, isVariable := r.Target.(*syntax.Variable)
	return r.Target != nil && (!isVariable || !strings.EqualFold(v.Name, "null"))
}

// isOwnVariable excludes $env:PATH, ${C:\a.txt} and the defaults for cmdlets' parameters.
func isOwnVariable(n syntax.Node) bool {
	v, ok := n.(*syntax.Variable)
	return ok && !strings.Contains(v.Name, ":") && !strings.HasPrefix(strings.ToLower(v.Name), "ps")
}

// isConsoleSetting knows [Console]::OutputEncoding, which some hosts set before every command.
func isConsoleSetting(n syntax.Node) bool {
	m, ok := n.(*syntax.Member)
	return ok && m.Static && lowerWord(m.Name) == "outputencoding"
}

func lowerWord(n syntax.Node) string {
	if s, ok := n.(*syntax.String); ok {
		return strings.ToLower(s.Value)
	}
	return ""
}

func commandOnlyReads(c *syntax.Command) bool {
	name := lowerWord(c.Name)
	if words.Has("foreach-object foreach %", name) { // given a name instead of a block, it calls that method
		return !slices.ContainsFunc(c.Args, func(arg syntax.Node) bool {
			_, isBlock := arg.(*syntax.Script)
			return !isBlock
		})
	}
	if words.Has(readingCmdlets, name) {
		return true
	}
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		switch arg := arg.(type) {
		case *syntax.String:
			args[i] = arg.Value
		case *syntax.Number:
			args[i] = arg.Text
		case *syntax.Parameter:
			if args[i] = "-" + arg.Name; arg.Value != nil {
				return false
			}
		default:
			return false
		}
	}
	// Windows' own sort takes options with a slash, one of which names a file to write.
	isSwitch := func(arg string) bool { return strings.HasPrefix(arg, "/") }
	if name = strings.TrimSuffix(name, ".exe"); name == "sort" && slices.ContainsFunc(args, isSwitch) {
		return false
	}
	return words.Has(readers, name) || optionsOnlyRead(name, args)
}
