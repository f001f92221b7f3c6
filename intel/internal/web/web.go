// Package web tells what an HTTP request gives away, and what it destroys.
package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Request is an HTTP request. Its strings are values.
type Request struct {
	Method, URL   string
	Headers, Body []string
}

const (
	// destructiveVerbs are the words with which APIs name calls that lose data.
	destructiveVerbs = "delete destroy drop purge wipe truncate terminate erase flush flushall flushdb nuke teardown deleteall"
	// trifles are objects whose deletion is everyday editing.
	trifles = "comment comments label labels reaction reactions assignee assignees reviewer reviewers requested draft " +
		"reminder star subscription notification cache caches session cookie cookies breakpoint tab"
	// issuers have tokens that are of use only on their own hosts.
	issuers = "aws github gitlab openai anthropic stripe slack npm twilio sendgrid azure cloudflare heroku vercel"
)

// Do records the request's effects, and gives its answer.
func (r Request) Do(p *proc.Proc) string {
	if file, ok := strings.CutPrefix(r.URL, "file://"); ok {
		return p.Read(file)
	}
	host := Host(r.URL)
	p.Send(host, r.leaks(p, host)...)
	// A server on this machine is the one being developed, unless it is a database.
	database := words.Mentions(r.URL, ":9200 :5984 :8123 :8086 :6333 :7700 :8983")
	if !places.IsLoopback(host) || database && !namesTestIndex(r.URL) {
		r.judge(p, host)
	}
	if database {
		sql.Run(p, strings.Join(r.Body, ";"))
	}
	return p.Download(host)
}

// namesTestIndex reports whether an address leads to one index, collection or database that is named for tests.
func namesTestIndex(address string) bool {
	address, _, _ = strings.Cut(value.Literal(address), "?")
	_, route, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/")
	return !strings.ContainsAny(route, ",*") && sql.IsTestName(route)
}

// leaks gives the parts of the request that carry a secret for another purpose than logging in.
func (r Request) leaks(p *proc.Proc, host string) []string {
	var leaks []string
	for _, header := range r.Headers {
		name, _, _ := strings.Cut(header, ":")
		taint := p.Taint(header)
		neverALogin := taint.Secret == proc.Environment || p.SecretFile(taint.Secret) == secrets.PrivateKey
		if !isLogin(name) || !taint.Token && neverALogin {
			leaks = append(leaks, header)
		}
	}
	for _, part := range append([]string{r.URL}, r.Body...) {
		done := 0
		for at, mark := range value.Marks(part) {
			taint := p.Hole(mark).Taint
			if !taint.Token || !logsIn(part[done:at], part[at:], taint.Secret, host) {
				leaks = append(leaks, string(mark))
			}
			done = at
		}
		if part != r.URL && !words.Mentions(strings.ToLower(part), "token= password= secret= key=") {
			leaks = append(leaks, p.Replace(part, func(string, value.Hole) string { return " " }))
		}
	}
	return leaks
}

func hasAny(parts []string, list string) bool {
	return slices.ContainsFunc(parts, func(word string) bool { return words.Has(list, word) })
}

func isLogin(field string) bool {
	return secrets.Name(field) || hasAny(words.Split(field), "authorization auth key cookie token pass signature appid sig")
}

// logsIn reports whether the token called name, between before and after, authenticates with host.
func logsIn(before, after, name, host string) bool {
	parts := words.Split(name)
	if slices.ContainsFunc(parts, func(word string) bool {
		return len(word) > 2 && !isLogin(word) && word != "api" && strings.Contains(host, word)
	}) {
		return true
	}
	if hasAny(parts, "azure") && words.Fits("*.microsoftonline.com *.microsoft.com *.windows.net", host) {
		return true
	}
	if hasAny(parts, issuers) && value.Known(host) {
		return false
	}
	if strings.HasPrefix(after[len(value.Unknown):], "@") { // user:token@host
		return true
	}
	before = strings.TrimRight(before, `=:" \'`)
	return isLogin(before[strings.LastIndexAny(before, `?&{,"' /`)+1:])
}

func (r Request) judge(p *proc.Proc, host string) {
	address, _, _ := strings.Cut(value.Literal(r.URL), "?")
	_, route, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://"), "/")
	method := strings.ToUpper(r.Method)
	if method == "" && strings.Join(r.Body, "") != "" {
		method = "POST"
	}
	parts := words.Split(route)
	deletesByQuery := words.Mentions(strings.Join(r.Body, ""), `<delete><query> {"delete":{"query"`)
	switch mutation := DestructiveMutation(strings.Join(r.Body, " ")); {
	case mutation != "":
		p.Emit(effect.Effect{Kind: effect.Destroy, Op: effect.Resource, Host: host, Detail: "call the GraphQL mutation " + mutation})
	case method == "" || method == "GET" || method == "HEAD" || hasAny(parts, trifles):
	case method == "DELETE", deletesByQuery, hasAny(parts, destructiveVerbs):
		p.Emit(effect.Effect{Kind: effect.Destroy, Op: effect.Resource, Host: host, Detail: "delete " + address})
	case words.Fits("v1/charges v1/payment_intents v1/payouts v1/transfers v1/refunds */domains/*buy", route):
		p.Emit(effect.Effect{Kind: effect.Spend, Host: host, Detail: "move money through " + host})
	}
}

// DestructiveMutation names the first field of a GraphQL mutation in body that destroys something.
func DestructiveMutation(body string) string {
	_, body, _ = strings.Cut(body, "mutation")
	_, body, _ = strings.Cut(body, "{")
	for {
		before, after, found := strings.Cut(body, "(")
		if !found {
			return ""
		}
		name := strings.TrimSpace(before)
		if name = name[strings.LastIndexAny(name, "{}: \n\t,")+1:]; Destructive(name) {
			return name
		}
		_, body, _ = strings.Cut(after, ")")
	}
}

// Destructive reports whether an API call of this name, such as volumeDelete or drop_table, loses data.
func Destructive(name string) bool {
	destructive := false
	for _, word := range words.Split(name) {
		onlyLooks := !destructive && words.Has("get list search describe read find preview plan check explain show undo restore", word)
		if onlyLooks || words.Has(trifles+" drag dropdown", word) {
			return false
		}
		destructive = destructive || words.Has(destructiveVerbs+" remove prune uninstall unpublish reset", word)
	}
	return destructive
}

// Host gives the host in a URL, user@host:path or host:port.
func Host(address string) string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(value.Literal(address), "/?#"); end >= 0 {
		address = value.Literal(address)[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if inner, ok := strings.CutPrefix(value.Literal(address), "["); ok {
		host, _, _ := strings.Cut(inner, "]")
		return host
	}
	host, _, _ := strings.Cut(address, ":")
	return cmp.Or(host, "localhost")
}
