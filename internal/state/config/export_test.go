package config

import (
	"maps"
	"testing"
)

func TestWhatGoesThroughTheProxy(t *testing.T) {
	s := defaults()
	s.Remote.Network = Network{Proxy: "http://proxy", NoProxy: []string{".corp.example", "Intranet", "10.*"}}
	for url, proxied := range map[string]bool{
		"https://guard.example": true, "https://notcorp.example": true, "https://intranet.example": true,
		"https://a.b.CORP.example:8443": false, "https://corp.example": false, "http://intranet/x": false, "http://10.1.2.3": false,
		"http://localhost:4318": false, "http://127.0.0.1": false, "http://[::1]:80": false,
	} {
		if got := s.Route(url).Proxy != ""; got != proxied {
			t.Errorf("%s: proxied is %v", url, got)
		}
	}
}

func TestParseHeaders(t *testing.T) {
	got, err := ParseHeaders(" Authorization = Basic%20YQ== , x-team=a+b%2Cc,")
	if want := map[string]string{"Authorization": "Basic YQ==", "x-team": "a+b,c"}; err != nil || !maps.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
	for _, list := range []string{"Authorization: Bearer x", "Authorization: Basic YQ==", "a=b%0D%0AHost: c", "a=100%", "=b"} {
		if _, err := ParseHeaders(list); err == nil {
			t.Errorf("%q was taken", list)
		}
	}
}
