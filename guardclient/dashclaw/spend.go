package dashclaw

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
)

// spends knows the commands that DashClaw's spending policies count, in test mode too.
func spends(c effect.Command) bool {
	line := strings.Join(c.Args, " ")
	switch c.Name {
	case "stripe":
		return fitsAny(line, "charges create*", "payment_intents create*", "subscriptions create*", "checkout sessions create*")
	case "agentcash":
		return first(c.Args) == "pay"
	case "gcloud":
		return first(c.Args) == "billing"
	case "aws":
		return strings.Contains(line, " purchase-")
	case "namecheap":
		return strings.Contains(line, "domains.create")
	}
	return slices.Contains(networkPrograms, c.Name) && slices.ContainsFunc(c.Args, isPaymentURL)
}

func isPaymentURL(arg string) bool {
	_, rest, isURL := strings.Cut(strings.ToLower(arg), "://")
	if !isURL {
		return false
	}
	rest, _, _ = strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	path = "/" + strings.TrimSuffix(path, "/") + "/"
	if strings.Contains(path, "/registrar/") {
		return !fitsAny(path, "*/availability/", "*/price/", "*/status/")
	}
	subdomain, _, dotted := strings.Cut(host, ".")
	shopHost := dotted && isAny(subdomain, "api", "checkout", "pay", "payments", "billing", "commerce", "shop", "store", "secure")
	atShop := shopHost || fitsAny(path, "*/api/*", "/v*/*")

	buys := atShop && containsAny(path, "/purchase/", "/purchases/", "/checkout/", "/top-up/", "/buy-credits/")
	charges := containsAny(path, "/v1/charges/", "/v1/payment_intents/", "/v1/subscriptions/", "/v1/setup_intents/")
	pays := fitsAny(path, "*/domains*/buy/", "*/domains*/transfer-in/", "*/domains*/renew/", "*/invoices/*/pay/")
	return buys || charges || pays
}
