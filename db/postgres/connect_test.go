package postgres

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
)

func TestNoTimeoutFromTheEnvironmentIsEndless(t *testing.T) {
	services := filepath.Join(t.TempDir(), "services")
	if err := os.WriteFile(services, []byte("[endless]\nconnect_timeout=0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		variable string
		options  url.Values
		want     time.Duration
	}{
		{"0", nil, connectTimeout},
		{"3", nil, 3 * time.Second},
		{"0", url.Values{"connect_timeout": {"4"}}, 4 * time.Second},
		{"", url.Values{"service": {"endless"}, "servicefile": {services}}, connectTimeout},
	} {
		t.Setenv("PGCONNECT_TIMEOUT", c.variable)
		got, err := configure(endpoint.Address{Host: "127.0.0.1", Options: c.options}, setting.Console)
		if err != nil {
			t.Fatal(err)
		} else if got.ConnectTimeout != c.want {
			t.Errorf("PGCONNECT_TIMEOUT=%s with %v waits for %v, want %v", c.variable, c.options, got.ConnectTimeout, c.want)
		}
	}
}
