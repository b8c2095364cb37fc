package clickhouse

import (
	"cmp"
	"crypto/tls"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/db/internal/certstore"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// A config is an address, understood.
type config struct {
	url            url.URL
	user, database string
	password       endpoint.Secret
	tls            *tls.Config
	timeout        time.Duration
	// compress is for rows, in both directions.
	compress bool
}

const connectTimeout = 15 * time.Second

var optionNames = []string{"secure", "skip_verify", "sslmode", "sslrootcert", "sslcert", "sslkey", "compress", "connect-timeout", "protocol"}

func configOf(a endpoint.Address) (*config, error) {
	for name := range a.Options {
		if !slices.Contains(optionNames, name) {
			return nil, job.Usagef("there is no option %q: choose from %s. The server's settings go in --source-set and --target-set", name, strings.Join(optionNames, ", "))
		}
	}
	if strings.Contains(a.Host, ",") {
		return nil, job.Usagef("name one server: all requests of a copy must reach the same")
	}
	where := url.URL{Host: a.Host}
	host, port := cmp.Or(where.Hostname(), "localhost"), where.Port()
	c := &config{user: cmp.Or(a.User, "default"), password: a.Password, database: a.Path}
	mode, err := tlsMode(a.Options, port)
	if err != nil {
		return nil, err
	}
	if c.url = (url.URL{Scheme: "http", Host: net.JoinHostPort(host, cmp.Or(port, "8123")), Path: "/"}); mode != "disable" {
		c.url.Scheme, c.url.Host = "https", net.JoinHostPort(host, cmp.Or(port, "8443"))
		if c.tls, err = tlsConfig(mode, a); err != nil {
			return nil, err
		}
	}
	if c.timeout, err = pool.Timeout("connect-timeout", a.Options.Get("connect-timeout"), connectTimeout); err != nil {
		return nil, err
	}
	// On one machine, compression only costs time.
	ip, _ := netip.ParseAddr(host)
	c.compress, err = flag(a.Options, "compress", host != "localhost" && !ip.IsLoopback())
	return c, err
}

func flag(options url.Values, name string, otherwise bool) (bool, error) {
	if !options.Has(name) {
		return otherwise, nil
	}
	on, err := strconv.ParseBool(options.Get(name))
	if err != nil {
		return false, job.Usagef("%s takes true or false, not %q", name, options.Get(name))
	}
	return on, nil
}

// tlsMode reads the options of ClickHouse's own clients, and sslmode as PostgreSQL has it.
func tlsMode(options url.Values, port string) (string, error) {
	protocol, mode := options.Get("protocol"), options.Get("sslmode")
	if protocol != "" && protocol != "http" && protocol != "https" {
		return "", job.Usagef("protocol takes http or https, not %q: decant does not speak the native protocol, so use the port 8123 or 8443", protocol)
	} else if !slices.Contains([]string{"", "disable", "require", "verify-ca", "verify-full"}, mode) {
		return "", job.Usagef("sslmode takes disable, require, verify-ca or verify-full, not %q", mode)
	}
	asked := protocol == "https" || mode != "" && mode != "disable" || slices.ContainsFunc([]string{"sslrootcert", "sslcert", "sslkey"}, options.Has)
	unchecked, err := flag(options, "skip_verify", false)
	if err != nil {
		return "", err
	}
	switch secure, err := flag(options, "secure", asked || mode == "" && (unchecked || port == "8443" || port == "443")); {
	case err != nil:
		return "", err
	case !secure && asked, secure && mode == "disable":
		return "", job.Usagef("the address turns TLS off, and also has options for it: remove one or the other")
	case !secure:
		return "disable", nil
	case unchecked:
		return cmp.Or(mode, "require"), nil
	}
	return cmp.Or(mode, "verify-full"), nil
}

func tlsConfig(mode string, a endpoint.Address) (_ *tls.Config, err error) {
	config := &tls.Config{InsecureSkipVerify: mode != "verify-full"} //nolint:gosec // The address asks for it.
	if path := a.Options.Get("sslrootcert"); path != "" {
		if config.RootCAs, err = certstore.Authorities(path, ""); err != nil {
			return nil, job.Usagef("sslrootcert: %v", err)
		}
	}
	if mode == "verify-ca" || mode == "require" && config.RootCAs != nil {
		config.VerifyConnection = func(state tls.ConnectionState) error { return certstore.VerifyChain(state, config.RootCAs) }
	}
	if paths := slices.Concat(a.Options["sslcert"], a.Options["sslkey"]); paths != nil {
		identity, err := certstore.Identity(string(a.Secrets["sslpassword"]), paths...)
		if err != nil {
			return nil, job.Usagef("sslcert: %v", err)
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return config, nil
}
