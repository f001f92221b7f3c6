package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

// The settings here say where the agent's doings go, or run a program. So only the user's and the
// managed file can give them: a repository can set the environment.

// Export holds the settings of the OpenTelemetry export.
type Export struct{ URL, Headers string }

// Notify says who hears of holds and losses.
type Notify struct {
	Command []string
	URL     string
	On      []string
}

// The events of which [Notify] can tell.
const (
	OnHold = "hold"
	OnLoss = "loss"
)

// Network says how servers are reached.
type Network struct {
	Proxy, CAFile string
	NoProxy       []string
}

func (r *Remote) forwardKeys() []key {
	return []key{
		{name: "export.url", field: text(&r.Export.URL).checked(serverURL), fileOnly: true,
			help: "the OTLP/HTTP endpoint that gets the journal as OpenTelemetry logs"},
		{name: "export.headers", field: text(&r.Export.Headers).checked(headerList), fileOnly: true, credential: true,
			help: `its headers, as "name=value,other=value"`},
		{name: "notify.command", field: list(&r.Notify.Command).checked(program), fileOnly: true,
			help: "a program and its arguments, run with each notification as JSON on stdin"},
		{name: "notify.url", field: text(&r.Notify.URL).checked(webhookURL), fileOnly: true, credential: true,
			help: "a webhook to which each notification is posted"},
		{name: "notify.on", field: list(&r.Notify.On).checked(notifiable), fileOnly: true,
			help: `what they hear of: "hold" and "loss"`},
		{name: "network.proxy", field: text(&r.Network.Proxy).checked(proxyURL), fileOnly: true, credential: true,
			help: "the proxy for remote guards, the export and the webhook"},
		{name: "network.no_proxy", field: list(&r.Network.NoProxy).checked(globs), fileOnly: true,
			help: "hosts that are reached without it, besides this machine"},
		{name: "network.ca_file", field: text(&r.Network.CAFile).checked(absolute), fileOnly: true,
			help: "a PEM file of certificate authorities to trust besides the system's"},
	}
}

// Route gives the way to the server at a URL.
func (s *Settings) Route(address string) wire.Route {
	n := s.Remote.Network
	route := wire.Route{CAFile: n.CAFile}
	if n.Proxy == "" {
		return route
	}
	if u, err := url.Parse(address); err == nil && !n.direct(strings.ToLower(u.Hostname())) {
		route.Proxy = n.Proxy
	}
	return route
}

// direct takes a name for its subdomains too, as NO_PROXY does.
func (n Network) direct(host string) bool {
	return places.IsLoopback(host) || slices.ContainsFunc(n.NoProxy, func(pattern string) bool {
		pattern = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(pattern)), ".")
		return doublestar.MatchUnvalidated(pattern, host) || strings.HasSuffix(host, "."+pattern)
	})
}

// ParseHeaders reads a list in the form of OTEL_EXPORTER_OTLP_HEADERS, whose values may have %-escapes.
// An error never quotes it, since it holds a credential.
func ParseHeaders(list string) (map[string]string, error) {
	headers := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, escaped, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !found || err != nil || !isHeaderName(name) || headerText(value) != nil {
			return nil, errors.New(`must be ASCII text like "name=value,other=value", with %2C for a comma and %25 for a percent sign`)
		}
		headers[name] = value
	}
	return headers, nil
}

func isHeaderName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

func headerList(list string) error {
	_, err := ParseHeaders(list)
	return err
}

func program(command []string) error {
	if len(command) > 0 && !filepath.IsAbs(command[0]) {
		return errors.New("must start with a program's absolute path, since a repository can set the PATH")
	}
	return nil
}

func notifiable(events []string) error {
	known := []string{OnHold, OnLoss}
	for _, name := range events {
		if !slices.Contains(known, name) {
			return fmt.Errorf(`has %q, and takes only "hold" and "loss"%s`, name, words.Hint(name, known))
		}
	}
	return nil
}

// webhookURL takes a query, where many webhooks have their key.
func webhookURL(text string) error {
	base, _, _ := strings.Cut(text, "?")
	if text != "" && (base == "" || serverURL(base) != nil) {
		return errors.New("must be a URL that starts with https:// or http://, and has no user name or password")
	}
	return nil
}

func proxyURL(text string) error {
	if text == "" {
		return nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, u.Scheme) {
		return errors.New("must be a URL like http://proxy.example.com:3128, or one that starts with https:// or socks5://")
	}
	return nil
}
