// Package mysql reads and writes MySQL and MariaDB. Importing it registers
// mysql:// and mariadb://; either reaches both, as the server says which it is.
package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"maps"
	"net"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"github.com/decantdb/decant/db/internal/certstore"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{mysql.MySQL, mysql.MariaDB}, Dialect: mysql.New, OpenSource: openSource, OpenTarget: openTarget, OpenConsole: openConsole,
		Server: serverOf,
	})
}

const (
	quoter         = mysql.Quoter
	connectTimeout = 10 * time.Second
)

type config struct {
	network, address string
	user, database   string
	password         endpoint.Secret
	timeout          time.Duration
	tls              *tls.Config
	// plainAllowed lets a server without TLS be used all the same.
	plainAllowed bool

	side     setting.Side
	settings []endpoint.Setting
	orphans  *orphans
}

// optionNames maps the spellings of options, without dashes and underscores, to one name.
var optionNames = map[string]string{
	"sslmode": "ssl-mode", "ssl": "ssl-mode", "tls": "ssl-mode", "usessl": "ssl-mode", "sslca": "ssl-ca", "sslrootcert": "ssl-ca",
	"sslcert": "ssl-cert", "sslkey": "ssl-key", "socket": "socket", "unixsocket": "socket", "connecttimeout": "connect-timeout",
}

var tlsModes = map[string]string{
	"disabled": "disabled", "disable": "disabled", "false": "disabled", "preferred": "preferred", "prefer": "preferred",
	"required": "required", "require": "required", "skipverify": "required", "verifyca": "verify-ca",
	"verifyidentity": "verify-identity", "verifyfull": "verify-identity", "true": "verify-identity",
}

func squeeze(name string) string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
}

// configure reads an address. What it leaves out comes from the variables that the mysql client reads.
func configure(a endpoint.Address, side setting.Side) (*config, error) {
	settings, err := side.Check(a.Settings, refused)
	if err != nil {
		return nil, err
	}
	options := map[string]string{}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(a.Options)), maps.Keys(a.Secrets)) {
		name, ok := optionNames[squeeze(key)]
		if !ok && squeeze(key) != "charset" { // decant always speaks utf8mb4
			return nil, job.Usagef("there is no option %q: choose from ssl-mode, ssl-ca, ssl-cert, ssl-key, socket and connect-timeout", key)
		}
		options[name] = a.Options.Get(key)
	}
	c := &config{user: a.User, database: a.Path, password: cmp.Or(a.Password, endpoint.Secret(os.Getenv("MYSQL_PWD")))}
	c.side, c.settings, c.orphans = side, settings, &orphans{}
	if me, err := user.Current(); c.user == "" && err == nil {
		c.user = me.Username
	}
	if c.timeout, err = pool.Timeout("connect-timeout", options["connect-timeout"], connectTimeout); err != nil {
		return nil, err
	}
	var host string
	host, c.network, c.address = locate(a)
	return c, c.configureTLS(host, options)
}

// locate returns what to dial, and the host that its certificate names.
func locate(a endpoint.Address) (host, network, address string) {
	host, port, err := net.SplitHostPort(a.Host)
	if err != nil {
		host = strings.Trim(a.Host, "[]")
	}
	host = cmp.Or(host, os.Getenv("MYSQL_HOST"), "localhost")
	for _, key := range slices.Sorted(maps.Keys(a.Options)) {
		if socket := a.Options.Get(key); optionNames[squeeze(key)] == "socket" && socket != "" {
			return host, "unix", socket
		}
	}
	if socket := os.Getenv("MYSQL_UNIX_PORT"); a.Host == "" && socket != "" {
		return host, "unix", socket
	}
	return host, "tcp", net.JoinHostPort(host, cmp.Or(port, os.Getenv("MYSQL_TCP_PORT"), "3306"))
}

func serverOf(a endpoint.Address) string {
	_, _, address := locate(a)
	return address
}

func (c *config) configureTLS(host string, options map[string]string) error {
	usual := "preferred"
	switch {
	case options["ssl-key"] != "" && options["ssl-cert"] == "":
		return job.Usagef("ssl-key needs its certificate: add ssl-cert")
	case options["ssl-ca"] != "":
		usual = "verify-ca"
	case options["ssl-cert"] != "":
		usual = "required"
	case c.network == "unix":
		usual = "disabled"
	}
	mode, ok := tlsModes[squeeze(cmp.Or(options["ssl-mode"], usual))]
	if !ok {
		return job.Usagef("ssl-mode does not take %q: choose from disabled, preferred, required, verify-ca and verify-identity", options["ssl-mode"])
	}
	if mode == "disabled" {
		return nil
	}
	c.tls, c.plainAllowed = &tls.Config{ServerName: host, InsecureSkipVerify: mode != "verify-identity"}, mode == "preferred"
	if path := options["ssl-ca"]; path != "" {
		pem, err := os.ReadFile(path)
		if err != nil {
			return job.Usagef("ssl-ca: %v", err)
		}
		if c.tls.RootCAs = x509.NewCertPool(); !c.tls.RootCAs.AppendCertsFromPEM(pem) {
			return job.Usagef("ssl-ca: %s holds no certificate in PEM form", path)
		}
	}
	// As with the mysql client, giving a CA for a required connection means checking against it.
	if mode == "verify-ca" || mode == "required" && c.tls.RootCAs != nil {
		c.tls.VerifyConnection = func(state tls.ConnectionState) error { return certstore.VerifyChain(state, c.tls.RootCAs) }
	}
	if path := options["ssl-cert"]; path != "" {
		certificate, err := tls.LoadX509KeyPair(path, cmp.Or(options["ssl-key"], path))
		if err != nil {
			return job.Usagef("ssl-cert and ssl-key: %v", err)
		}
		c.tls.Certificates = []tls.Certificate{certificate}
	}
	return nil
}
