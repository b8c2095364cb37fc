package clickhouse

import (
	"crypto/tls"
	"crypto/x509"
	"strings"
	"testing"
)

func TestAdviceOnCertificates(t *testing.T) {
	for want, cause := range map[string]error{
		"sslmode=verify-ca": x509.HostnameError{Certificate: &x509.Certificate{}, Host: "db"},
		"sslrootcert":       x509.UnknownAuthorityError{},
		"has expired":       x509.CertificateInvalidError{Reason: x509.Expired},
	} {
		got := lost(&tls.CertificateVerificationError{Err: cause}).Error()
		if !strings.Contains(got, want) || want != "sslrootcert" && strings.Contains(got, "sslrootcert") {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
