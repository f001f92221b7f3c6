// Package sql finds the statements that lose data. Literals and comments are not statements.
package sql

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// script is the state of one run of statements.
type script struct {
	p *proc.Proc
	Connection
	// own holds the tables that the script created or renamed aside, and so may drop.
	own map[string]bool
	// pending holds the losses of the open transaction, and losses those that are final.
	pending, losses []string
	inTransaction   bool
	depth           int
}

// Connection is what is known of a server. Databases for tests on this machine hold nothing to lose.
type Connection struct {
	Local    bool
	ForTests bool // the current database is local, and named for tests
}

// IsTestName reports whether a name says test as a whole word, and does not also say production.
func IsTestName(name string) bool {
	forTests := false
	for _, word := range words.Split(name) {
		if words.Has("prod production live staging", word) {
			return false
		}
		forTests = forTests || words.Has("test tests testing", strings.TrimRight(word, "0123456789"))
	}
	return forTests
}

// Run records what text would destroy on a server of which nothing is known.
func Run(p *proc.Proc, text string) { RunOn(p, Connection{}, text) }

// RunOn records what text would destroy over a connection.
func RunOn(p *proc.Proc, c Connection, text string) { run(p, c, text, effect.Effect{}) }

// RunOnFile is Run for the database in file. One in memory loses nothing.
func RunOnFile(p *proc.Proc, file, text string) {
	at := p.Locate(file, true)
	if file == "" || strings.Contains(file, ":memory:") || p.Lenient && !p.Exists(file) {
		losses(p, Connection{}, text) // for the client's own commands
		return
	}
	run(p, Connection{ForTests: at.Machine == "" && IsTestName(path.Base(file))}, text, at)
}

func run(p *proc.Proc, c Connection, text string, e effect.Effect) {
	e.Kind, e.Op = effect.Destroy, effect.Database
	for _, e.Detail = range losses(p, c, text) {
		p.Emit(e)
	}
}

func losses(p *proc.Proc, c Connection, text string) []string {
	s := &script{p: p, Connection: c, own: map[string]bool{}}
	s.text(text)
	return append(s.losses, s.pending...)
}

func (s *script) text(text string) {
	if s.depth++; s.depth > 8 {
		s.p.Limit("its SQL files include one another too deeply")
	} else if readings, _ := s.p.Readings([]string{text}); s.p.Step(len(text)) {
		for _, reading := range readings {
			if !s.p.Parse(reading[0]) {
				break
			}
			for _, statement := range statements(reading[0]) {
				s.statement(slices.DeleteFunc(statement, isBracket))
			}
		}
	}
	s.depth--
}

// isBracket knows the signs in which SQL Server wraps a name.
func isBracket(t token) bool { return t == token{text: "["} || t == token{text: "]"} }

func word(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) || tokens[i].quoted {
		return ""
	}
	return tokens[i].text
}

// index gives the place of the first of the words in list that is outside brackets, or -1.
func index(tokens []token, list string) int {
	depth := 0
	for i := range tokens {
		switch w := word(tokens, i); {
		case w == "(":
			depth++
		case w == ")":
			if depth--; depth < 0 {
				return -1
			}
		case depth == 0 && words.Has(list, w):
			return i
		}
	}
	return -1
}

// object gives the name that a statement works on.
func object(tokens []token) string {
	for i, t := range tokens[1:] {
		keyword := !t.quoted && words.Has("TABLE FROM ONLY IF NOT EXISTS TEMP TEMPORARY UNLOGGED DATABASE SCHEMA KEYSPACE .", t.text)
		if qualifier := word(tokens, i+2) == "."; !keyword && !qualifier {
			return strings.ToLower(strings.TrimLeft(t.text, "\"`'"))
		}
	}
	return ""
}

// lose notes a loss, unless it is of the script's own table or a #temporary one.
func (s *script) lose(tokens []token, what string) {
	name := object(tokens)
	if own := (s.own[name] || name == "#") && index(tokens, ",") <= 0; !own && !s.losesTestData(tokens) {
		s.pending = append(s.pending, what+" "+name)
	}
	if !s.inTransaction {
		s.losses, s.pending = append(s.losses, s.pending...), nil
	}
}

// losesTestData reports whether a statement reaches no further than a database for tests.
func (s *script) losesTestData(tokens []token) bool {
	// In MySQL a schema is a database, and a qualified name may be in another one.
	schemasAreDatabases := !words.Fits("psql pg* sqlcmd duckdb", s.p.Name)
	switch kind := word(tokens, 1); {
	case words.Has("DATABASE KEYSPACE", kind), kind == "SCHEMA" && schemasAreDatabases:
		return s.Local && IsTestName(object(tokens)) && index(tokens, ",") < 0
	case words.Has("USER ROLE OWNED TABLESPACE", kind):
		return false
	}
	for i := range tokens {
		if word(tokens, i) == "." && i > 0 && (schemasAreDatabases || word(tokens, i+2) == ".") {
			return s.Local && IsTestName(tokens[i-1].text) && index(tokens, ",") < 0
		}
	}
	return s.ForTests
}

func (s *script) statement(tokens []token) {
	if len(tokens) == 0 {
		return
	}
	switch first, second := word(tokens, 0), word(tokens, 1); first {
	case "":
		s.clientCommand(tokens[0].text)
	case "USE":
		s.ForTests = s.Local && IsTestName(object(tokens))
	case "ATTACH":
		s.ForTests = false
	case "BEGIN", "START":
		if s.inTransaction = len(tokens) == 1 || words.Has("TRANSACTION WORK TRAN", second); !s.inTransaction {
			s.statement(tokens[1:])
		}
	case "COMMIT", "END":
		s.losses, s.pending, s.inTransaction = append(s.losses, s.pending...), nil, false
	case "ROLLBACK":
		// MySQL commits a DROP or TRUNCATE whatever follows.
		if second != "TO" && !strings.HasPrefix(s.p.Name, "m") {
			s.pending, s.inTransaction = nil, false
		}
	case "CREATE":
		if index(tokens[:min(len(tokens), 3)], "TABLE DATABASE SCHEMA") > 0 && index(tokens, "EXISTS REPLACE") < 0 {
			s.own[object(tokens)] = true
		} else if word(tokens, 2) == "REPLACE" && words.Has("DATABASE SCHEMA", word(tokens, 3)) {
			s.lose(tokens[2:], "replace")
		}
	case "INSERT":
		if second == "OVERWRITE" && index(tokens, "PARTITION DIRECTORY") < 0 {
			s.lose(tokens[1:], "replace every row of")
		}
	case "RESTORE":
		if second == "DATABASE" && index(tokens, "REPLACE") > 0 {
			s.lose(tokens, "replace")
		}
	case "DROP":
		if words.Has("TABLE DATABASE SCHEMA KEYSPACE TABLESPACE OWNED USER ROLE", second) || index(tokens, "CASCADE") > 0 {
			s.lose(tokens, "drop")
		}
	case "TRUNCATE":
		s.lose(tokens, "empty the table")
	case "DELETE", "UPDATE":
		if s.isWellFormed(tokens) && !picksRows(tokens) {
			s.lose(tokens, strings.ToLower(first)+" every row of")
		}
	case "ALTER":
		s.Local = s.Local && (second != "DATABASE" || index(tokens, "RENAME") < 0) // after which a name vouches for nothing
		const holdNoData = "CONSTRAINT INDEX KEY FOREIGN PRIMARY DEFAULT NOT CHECK IDENTITY EXPRESSION"
		if at := index(tokens, "DROP TRUNCATE"); at > 0 && !words.Has(holdNoData, word(tokens, at+1)) {
			s.lose(tokens, "drop a column or partition of")
		}
	default:
		s.nested(tokens)
	}
}

func (s *script) isWellFormed(tokens []token) bool {
	return word(tokens, 0) == "DELETE" && len(tokens) > 1 || index(tokens, "SET") > 0
}

// nested follows statements that run other statements.
func (s *script) nested(tokens []token) {
	const changes = "DELETE UPDATE DROP TRUNCATE"
	switch word(tokens, 0) {
	case "DO", "EXECUTE", "EXEC":
		for _, t := range tokens {
			if t.quoted {
				s.text(t.text[1:])
			}
		}
	case "EXPLAIN":
		if at := index(tokens, changes); at > 0 && slices.Contains(tokens[:at], token{text: "ANALYZE"}) {
			s.statement(tokens[at:])
		}
	case "WITH", "IF", "FOR", "ELSE", "GO":
		for i := 1; i < len(tokens) && s.p.Charge(16); i++ {
			if words.Has(changes, word(tokens, i)) && !words.Has("FOR DO ON", word(tokens, i-1)) && s.p.Charge(len(tokens)) {
				s.statement(tokens[i:])
			}
		}
	}
}

// picksRows reports whether a statement has a condition that some row may fail.
func picksRows(tokens []token) bool {
	at := index(tokens, "WHERE")
	if at < 0 {
		return index(tokens, "LIMIT JOIN") > 0
	}
	condition := tokens[at+1:]
	if end := index(condition, "RETURNING ORDER"); end >= 0 {
		condition = condition[:end]
	}
	for {
		or := index(condition, "OR")
		if or < 0 {
			return !alwaysHolds(condition)
		}
		if alwaysHolds(condition[:or]) {
			return false
		}
		condition = condition[or+1:]
	}
}

func alwaysHolds(c []token) bool {
	c = slices.DeleteFunc(slices.Clone(c), func(t token) bool { return t == token{text: "("} || t == token{text: ")"} })
	switch len(c) {
	case 1:
		return words.Has("TRUE 1", word(c, 0))
	case 3:
		equalsItself := word(c, 1) == "=" && c[0] == c[2] && value.Known(c[0].text)
		anyID := word(c, 0) == "ID" && word(c, 1) == ">" && word(c, 2) == "0"
		anyText := word(c, 1) == "LIKE" && c[2].text == "'%"
		return equalsItself || anyID || anyText
	}
	return len(c) == 4 && word(c, 0) == "ID" && word(c, 2) == "NOT" && word(c, 3) == "NULL"
}

// clientCommand follows the commands with which a client runs a shell or reads a file.
func (s *script) clientCommand(line string) {
	name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch name = strings.ToLower(name); {
	case words.Has(`\! .shell .system system`, name):
		s.p.Print(s.p.Shell(rest))
	case words.Has(`\c \connect \u \r .open`, name):
		database, more, _ := strings.Cut(strings.Trim(rest, "; "), " ")
		s.Local = s.Local && more == "" && !strings.ContainsAny(database, ":=") // which may name a host
		s.ForTests = s.Local && IsTestName(database)
	case words.Has(`\i \ir \include \. .read source`, name):
		s.text(s.p.Load(s.p.Read(strings.Trim(rest, `'"; `))))
	}
}
