package powershell

import (
	"cmp"
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

var webCmdlets = []cmdlet{
	{
		names: "invoke-webrequest invoke-restmethod", run: webRequest,
		params: "uri# method custommethod|cm headers body form contenttype infile outfile passthru? usebasicparsing? useragent token " +
			"authentication credential usedefaultcredentials? websession sessionvariable|sv connectiontimeoutseconds|timeoutsec " +
			"maximumredirection maximumretrycount retryintervalsec proxy certificate sslprotocol",
	},
	{names: "start-bitstransfer", params: "source# destination# transfertype" + whatIf, run: bitsTransfer},
	{names: "send-mailmessage", params: "to# subject# body# smtpserver|computername# attachments|pspath from credential port", run: sendMail},
	{names: "resolve-dnsname test-connection test-netconnection", params: "name|targetname|computername#", run: lookUp},
	{names: "invoke-sqlcmd", params: "query# inputfile serverinstance database username password connectionstring", run: invokeSQL},
}

func webRequest(c *call) objects {
	r := web.Request{URL: c.arg("uri"), Method: cmp.Or(c.arg("method"), c.arg("custommethod"))}
	r.Headers = append(c.pairs(c.named["headers"], ": "), "User-Agent: "+c.arg("useragent"))
	r.Body = append(c.pairs(c.subject("body"), "="), c.pairs(c.named["form"], "=")...)
	if c.has("infile") {
		r.Body = append(r.Body, c.text(c.derive(c.read(c.paths(c.named["infile"], false)))))
	}
	answer := c.request(r)
	if !c.has("outfile") {
		return str(answer)
	}
	c.save(c.paths(c.named["outfile"], false), r.URL, answer)
	return nil
}

// pairs gives each field of a table as name, separator and value. A file among the values is uploaded.
func (in *interpreter) pairs(v objects, separator string) (texts []string) {
	if !v.is(table) {
		return []string{in.p.Peek(in.text(v))}
	}
	for _, f := range v[0].fields {
		if len(f.value) > 0 && f.value[0].isItem() {
			f.value = in.read(in.paths(f.value, false))
		}
		texts = append(texts, f.name+separator+in.text(f.value))
	}
	return texts
}

func (in *interpreter) request(r web.Request) string {
	var answers []string
	in.each([]string{r.URL, r.Method}, func(p *proc.Proc, words []string) {
		r.URL, r.Method = words[0], words[1]
		answers = append(answers, r.Do(p))
	})
	return in.p.Either(answers...)
}

// save writes a download to a file, or into a folder under the name that its address ends in.
func (in *interpreter) save(targets []string, address, content string) {
	for _, target := range targets {
		if in.process(in.st.dir).IsDir(target) {
			target += "/" + path.Base(address)
		}
		in.overwrite([]string{target}, content)
	}
}

// webMethod follows the methods of WebClient and HttpClient, and reports whether name is one.
func (in *interpreter) webMethod(name string, args []string) (objects, bool) {
	r := web.Request{URL: args[0]}
	switch name = strings.TrimSuffix(strings.TrimSuffix(name, "async"), "task"); {
	case name == "downloadfile":
		in.save(in.processPaths(str(args[1]), false), r.URL, in.request(r))
		return nil, true
	case name == "downloadstring" || name == "downloaddata":
	case name == "uploadfile":
		file := cmp.Or(append(args[2:], args[1])...) // a method may come before it
		r.Body = in.texts(in.derive(in.read(in.processPaths(str(file), false))))
	case words.Has("uploadstring uploaddata uploadvalues", name):
		r.Body = args[1:]
	case !strings.Contains(r.URL, "://"): // the other names are common ones
		return nil, false
	case words.Has("get getstring getbytearray getstream openread post put patch delete", name):
		r.Method, r.Body = strings.TrimSuffix(strings.TrimSuffix(name, "string"), "bytearray"), args[1:]
	default:
		return nil, false
	}
	return str(in.request(r)), true
}

func bitsTransfer(c *call) objects {
	source, destination := c.arg("source"), c.named["destination"]
	switch {
	case !strings.Contains(source, "://") && value.Known(source):
		c.request(web.Request{URL: c.text(destination), Body: c.texts(c.read(c.paths(str(source), true)))})
	case destination == nil:
		destination = str(".")
		fallthrough
	default:
		c.save(c.paths(destination, false), source, c.request(web.Request{URL: source}))
	}
	return nil
}

func sendMail(c *call) objects {
	attached := c.lines(c.read(c.paths(c.subject("attachments"), false)))
	c.p.Send(cmp.Or(c.arg("smtpserver"), value.Unknown), c.arg("subject"), c.arg("body"), attached)
	return nil
}

func lookUp(c *call) objects { return c.native([]string{"nslookup", c.arg("name")}, nil) }

func invokeSQL(c *call) objects {
	query := c.text(c.subject("query")) + "\n" + c.lines(c.read(c.paths(c.named["inputfile"], false)))
	c.runSQL(query)
	return unknown()
}
