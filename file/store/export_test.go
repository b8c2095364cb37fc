package store

import (
	"crypto/tls"
	"testing"
	"time"
)

// SetWeb changes the trusted certificates and the patience of downloads for one test.
func SetWeb(t *testing.T, config *tls.Config, stall time.Duration) {
	oldConfig, oldStall := webTLS, webStall
	webTLS, webStall = config, stall
	t.Cleanup(func() { webTLS, webStall = oldConfig, oldStall })
}
