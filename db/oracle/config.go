// Package oracle reads and writes Oracle Database 11.2 and later. Importing it registers the scheme oracle.
//
// It asks little of its driver: numbers, dates and documents travel as text, which the server converts.
package oracle

import (
	"cmp"
	"crypto/tls"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/db/internal/certstore"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/oracle"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{oracle.Name}, Dialect: oracle.New, OpenSource: openSource, OpenTarget: openTarget, OpenConsole: openConsole,
	})
}

const (
	quoter         = oracle.Quoter
	connectTimeout = 20 * time.Second
)

type config struct {
	user          string
	password      endpoint.Secret
	host, service string
	// options are the driver's.
	options url.Values
	timeout time.Duration
	tls     *tls.Config

	side     setting.Side
	settings []endpoint.Setting
	// server is what the first connection has found.
	server *server
}

var (
	optionNames = []string{"sid", "descriptor", "ssl", "ssl-ca", "ssl-cert", "ssl-key", "ssl-password", "encryption", "connect-timeout"}
	// serviceName leaves out all that would change the descriptor in which it is put.
	serviceName = regexp.MustCompile(`^[\w.$#-]*$`)
	plainTCP    = regexp.MustCompile(`(?i)\(\s*PROTOCOL\s*=\s*TCP\s*\)`)
	secureTCP   = regexp.MustCompile(`(?i)\(\s*PROTOCOL\s*=\s*TCPS\s*\)`)
)

func configure(a endpoint.Address, side setting.Side) (*config, error) {
	c := &config{user: a.User, password: a.Password, service: a.Path, options: url.Values{}, side: side, settings: a.Settings}
	var err error
	if side != setting.Console {
		if c.settings, err = side.Check(a.Settings, refused); err != nil {
			return nil, err
		}
	}
	options := map[string]string{}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(a.Options)), maps.Keys(a.Secrets)) {
		name := strings.ReplaceAll(strings.ToLower(key), "_", "-")
		if !slices.Contains(optionNames, name) {
			return nil, job.Usagef("there is no option %q: choose from %s", key, strings.Join(optionNames, ", "))
		}
		options[name] = a.Options.Get(key) + string(a.Secrets[key])
	}
	if c.timeout, err = pool.Timeout("connect-timeout", options["connect-timeout"], connectTimeout); err != nil {
		return nil, err
	}
	switch level := options["encryption"]; level {
	case "":
	case "accepted", "rejected", "requested", "required":
		c.options.Set("ENCRYPTION", level)
		c.options.Set("DATA INTEGRITY", level)
	default:
		return nil, job.Usagef("encryption does not take %q: choose from accepted, rejected, requested and required", level)
	}
	if err := c.locate(a.Host, options["sid"], options["descriptor"]); err != nil {
		return nil, err
	}
	return c, c.configureTLS(options)
}

func (c *config) locate(address, sid, descriptor string) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	c.host = net.JoinHostPort(cmp.Or(host, "localhost"), cmp.Or(port, "1521"))
	switch given := slices.DeleteFunc([]string{c.service, sid, descriptor}, func(s string) bool { return s == "" }); {
	case c.user == "":
		return job.Usagef("the address names no user: write oracle://user@host:1521/service")
	case strings.EqualFold(c.user, "sys"):
		return job.Usagef("log in as another user than SYS, for whom Oracle holds no point in time")
	case len(given) != 1:
		return job.Usagef("the address needs one of a service name, a SID and a descriptor: oracle://user@host:1521/service, or oracle://user@host:1521/?sid=SID")
	case strings.Contains(address, ","):
		return job.Usagef("the address has several hosts: list them in a descriptor, as in oracle://user@/?descriptor=(DESCRIPTION=...)")
	case !serviceName.MatchString(c.service + sid):
		return job.Usagef("%q is not the name of a service or a SID", c.service+sid)
	case sid != "":
		c.options.Set("SID", sid)
	case descriptor != "":
		c.options.Set("connStr", descriptor)
	}
	return nil
}

// configureTLS verifies the server's certificate and name, unless the address asks for less.
func (c *config) configureTLS(options map[string]string) (err error) {
	mode, descriptor := strings.ToLower(options["ssl"]), options["descriptor"]
	implied := options["ssl-ca"] != "" || options["ssl-cert"] != "" || secureTCP.MatchString(descriptor)
	switch {
	case !slices.Contains([]string{"", "false", "true", "verify-ca", "unverified"}, mode):
		return job.Usagef("ssl does not take %q: choose from true, verify-ca, unverified and false", mode)
	case mode == "false" && implied:
		return job.Usagef("ssl=false does not go with ssl-ca, ssl-cert or a descriptor with TCPS")
	case options["ssl-key"] != "" && options["ssl-cert"] == "":
		return job.Usagef("ssl-key needs its certificate: add ssl-cert")
	case mode == "false" || mode == "" && !implied:
		return nil
	case plainTCP.MatchString(descriptor):
		return job.Usagef("the address asks for TLS, but its descriptor has the protocol TCP: write TCPS")
	}
	c.options.Set("SSL", "true")
	c.tls = &tls.Config{InsecureSkipVerify: mode == "verify-ca" || mode == "unverified"}
	if path := options["ssl-ca"]; path != "" {
		if c.tls.RootCAs, err = certstore.Authorities(path, options["ssl-password"]); err != nil {
			return job.Usagef("ssl-ca: %v", err)
		}
	}
	if mode == "verify-ca" {
		c.tls.VerifyConnection = func(state tls.ConnectionState) error { return certstore.VerifyChain(state, c.tls.RootCAs) }
	}
	if paths := slices.DeleteFunc([]string{options["ssl-cert"], options["ssl-key"]}, func(s string) bool { return s == "" }); len(paths) > 0 {
		identity, err := certstore.Identity(options["ssl-password"], paths...)
		if err != nil {
			return job.Usagef("ssl-cert: %v", err)
		}
		c.tls.Certificates = []tls.Certificate{identity}
	}
	return nil
}

// url is the driver's address, for a connection that fetches so many rows at a time.
func (c *config) url(rows int) string {
	options := maps.Clone(c.options)
	options.Set("PREFETCH_ROWS", strconv.Itoa(rows))
	options.Set("LOB FETCH", "INLINE")
	options.Set("PROGRAM", "decant")
	// Without it the driver asks for the server's zone, which only labels the dates that it decodes.
	options.Set("SERVER LOCATION", "UTC")
	return (&url.URL{Scheme: oracle.Name, User: url.UserPassword(c.user, string(c.password)), Host: c.host, Path: "/" + c.service, RawQuery: options.Encode()}).String()
}
