package secrets

import "strings"

// format is a credential that its issuer marks with a prefix.
type format struct {
	name     string
	prefixes string // of two that fit, the longer comes first
	least    int    // the fewest characters after the prefix
	most     int    // 0 for no limit
	extra    string // what it may hold beside letters and digits
	traits   trait
}

type trait uint8

const (
	// vague says that ordinary words start the same way, so only a random body makes it a token.
	vague trait = 1 << iota
	// fielded says that the last of its extra characters is a separator, which stands at fixed places.
	fielded
	// upper says that it has no small letters.
	upper
)

// The kinds that need more than a row of the table.
const (
	jwt = "JSON web token"
	// KeyBlock is the [Span.Kind] of the lines of a private key.
	KeyBlock = "private key"
)

var formats = []format{
	{"AWS access key", "AKIA ASIA", 16, 16, "", upper},
	{"AWS Bedrock key", "ABSK", 100, 0, "+/=", vague},
	{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20, 0, "_", fielded},
	{"GitLab token", "glpat- glrt- gldt- glptt- glcbt- gloas- glagent-", 20, 0, "_-.", 0},
	{"Slack token", "xoxb- xoxp- xoxa- xoxs- xoxr- xoxc- xoxe- xapp-", 20, 0, "-", fielded},
	{"Slack webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/", 30, 0, "/", fielded},
	{"Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", 60, 0, "_-/", fielded},
	{"Stripe key", "sk_live_ rk_live_ whsec_", 16, 0, "", 0},
	{stripeTest, "sk_test_ rk_test_", 16, 0, "", vague},
	{"model API key", "sk-ant-api03- sk-ant-admin01- sk-ant-oat01- sk-ant-ort01- sk-ant- sk-proj- sk-svcacct- sk-or-v1-", 16, 0, "_-", 0},
	{"model API key", "sk- gsk_ xai-", 20, 0, "_-", 0},
	{"model API key", "pplx- nvapi- r8_ tvly- pcsk_ lsv2_pt_ lsv2_sk_", 32, 0, "_-", vague},
	{"Google credential", "AIza GOCSPX-", 24, 0, "_-", 0},
	{"Google credential", "ya29.", 24, 0, "_-.", 0},
	{"Google credential", "1//0", 40, 0, "_-", vague},
	{"npm token", "npm_", 36, 0, "", 0},
	{"PyPI token", "pypi-AgE", 40, 0, "_-", 0},
	{"RubyGems key", "rubygems_", 48, 48, "", vague},
	{"Hugging Face token", "hf_", 30, 0, "", 0},
	{"SendGrid key", "SG.", 60, 0, "_-.", fielded},
	{"Mailgun key", "key-", 32, 32, "", vague},
	{"Brevo key", "xkeysib-", 64, 0, "-", fielded},
	{"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 40, 0, "", 0},
	{"Docker Hub token", "dckr_pat_ dckr_oat_", 20, 0, "_-", 0},
	{"Shopify token", "shpat_ shpss_ shpca_ shppa_", 32, 0, "", 0},
	{"Square token", "sq0atp- sq0csp-", 22, 0, "_-", 0},
	{"Vault token", "hvs. hvb.", 24, 0, "_-", 0},
	{"Atlassian token", "ATATT3", 100, 0, "_-=", 0},
	{"Databricks token", "dapi", 32, 32, "", vague},
	{"Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", 40, 0, "_-.", fielded},
	{"Figma token", "figd_", 36, 0, "_-", 0},
	{"Fly.io token", "fm2_ fo1_", 40, 0, "_-+/=", vague},
	{"Grafana token", "glsa_ glc_", 32, 0, "_+/=", vague},
	{"Heroku key", "HRKU-", 36, 0, "_-", 0},
	{"Linear key", "lin_api_", 40, 0, "", 0},
	{"Netlify token", "nfp_", 36, 0, "", 0},
	{"New Relic key", "NRAK-", 27, 27, "", upper},
	{"Notion token", "ntn_", 40, 0, "", 0},
	{"1Password token", "ops_eyJ", 100, 0, "_-+/=", 0},
	{"PlanetScale token", "pscale_tkn_ pscale_pw_", 32, 0, "_-", 0},
	{"Postman key", "PMAK-", 50, 0, "-", fielded},
	{"Pulumi token", "pul-", 40, 40, "", vague},
	{"Sentry token", "sntrys_ sntryu_", 60, 0, "_+/=", 0},
	{"Supabase key", "sbp_ sb_secret_", 30, 0, "_-", vague},
	{"Tailscale key", "tskey-", 30, 0, "-", vague | fielded},
	{"age key", "AGE-SECRET-KEY-1", 50, 0, "", 0},
	{"DashClaw key", "oc_live_", 4, 0, "_-", 0},
	{jwt, "eyJ", 40, 0, "_-.", fielded},
}

const stripeTest = "Stripe test key"

// shortestToken is the least that any format's prefix and length add up to.
const shortestToken = 12

// token measures the token at a place where text has one of the format's prefixes. Where there is
// none, end is still as far as it has read.
func (f *format) token(text string, at int, prefix string) (s Span, end int) {
	start := at + len(prefix)
	end = runEnd(text, start, f.extra)
	body := strings.TrimRight(text[start:end], "./") // those end a sentence or a path
	switch {
	case len(body) < f.least, f.most > 0 && len(body) > f.most:
	case f.traits&upper != 0 && body != strings.ToUpper(body):
	case f.traits&vague != 0 && !Random(body):
	default:
		s = Span{Start: at, End: start + len(body), Kind: f.name, prefix: len(prefix), format: f}
	}
	return s, end
}

// startsToken reports whether a token can start here, rather than go on with a word. Escapes and
// colour codes end in a letter or digit, yet start no word.
func startsToken(text string, at int, prefix string) bool {
	if at == 0 {
		return true
	}
	if c := text[at-1]; !isWordByte(c, "") {
		return len(prefix) > len("sk-") || c != '-' && c != '_'
	}
	before := text[max(at-16, 0):at]
	last := len(before) - 1
	if last >= 1 && before[last-1] == '\\' || last >= 2 && before[last-2] == '%' || last >= 5 && before[last-5:last-1] == `\u00` {
		return true
	}
	return (before[last] == 'm' || before[last] == 'K') && strings.HasSuffix(strings.TrimRight(before[:last], "0123456789;"), "\x1b[")
}

func isWordByte(c byte, extra string) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || strings.IndexByte(extra, c) >= 0
}

func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }

func runEnd(text string, at int, extra string) int {
	for at < len(text) && isWordByte(text[at], extra) {
		at++
	}
	return at
}
