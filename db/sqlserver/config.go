// Package sqlserver reads and writes Microsoft SQL Server 2008 and later. Importing it registers sqlserver://.
package sqlserver

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/microsoft/go-mssqldb/msdsn"

	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/sqlserver"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{sqlserver.Name}, Dialect: sqlserver.New, OpenSource: openSource, OpenTarget: openTarget, OpenConsole: openConsole,
	})
}

const (
	quoter         = sqlserver.Quoter
	connectTimeout = 15 * time.Second
	// packetSize is the greatest that fits one record of TLS, as the server requires.
	packetSize = 16383
)

type config struct {
	driver  msdsn.Config
	timeout time.Duration

	side     setting.Side
	settings []endpoint.Setting
}

// optionNames maps the spellings of options, in lower case and with only their letters, to one name. Those that map to "" only tune other clients.
var optionNames = map[string]string{
	"encrypt": msdsn.Encrypt, "trustservercertificate": msdsn.TrustServerCertificate, "hostnameincertificate": msdsn.HostNameInCertificate,
	"certificate": msdsn.Certificate, "servercertificate": msdsn.ServerCertificate, "tlsmin": msdsn.TLSMin,
	"applicationintent": msdsn.ApplicationIntent, "multisubnetfailover": msdsn.MultiSubnetFailover, "appname": msdsn.AppName,
	"database": msdsn.Database, "instance": "instance", "port": "port",
	"connecttimeout": "connect-timeout", "connectiontimeout": "connect-timeout", "dialtimeout": "connect-timeout",
	"keepalive": "", "packetsize": "", "log": "", "workstationid": "", "disableretry": "",
}

var notLetters = regexp.MustCompile(`[^a-z]`)

func readOptions(a endpoint.Address) (url.Values, error) {
	options := url.Values{}
	for _, key := range slices.AppendSeq(slices.Sorted(maps.Keys(a.Options)), maps.Keys(a.Secrets)) {
		name, known := optionNames[notLetters.ReplaceAllString(strings.ToLower(key), "")]
		if !known {
			return nil, job.Usagef("there is no option %q: choose from instance, encrypt, certificate, ServerCertificate, HostNameInCertificate, "+
				"TrustServerCertificate, tlsmin, ApplicationIntent, MultiSubnetFailover and connect-timeout", key)
		} else if name != "" {
			options.Set(name, a.Options.Get(key))
		}
	}
	return options, nil
}

// configure reads an address. A password that it leaves out comes from the variable that sqlcmd reads.
func configure(a endpoint.Address, side setting.Side, rules []setting.Rule) (_ *config, err error) {
	c := &config{side: side}
	if c.settings, err = checkSettings(side, a.Settings, rules); err != nil {
		return nil, err
	}
	options, err := readOptions(a)
	if err != nil {
		return nil, err
	}
	take := func(name string) string {
		defer options.Del(name)
		return options.Get(name)
	}
	if c.timeout, err = pool.Timeout("connect-timeout", take("connect-timeout"), connectTimeout); err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(a.Host)
	if err != nil {
		host = strings.Trim(a.Host, "[]")
	}
	host, instance, _ := strings.Cut(strings.NewReplacer("%5C", `\`, "%5c", `\`).Replace(host), `\`)
	host, instance, port = cmp.Or(host, "localhost"), cmp.Or(take("instance"), instance), cmp.Or(port, take("port"))
	switch database := options.Get(msdsn.Database); {
	case strings.Contains(host, ","):
		return nil, job.Usagef("the address takes one host, with a colon before its port: sqlserver://user@host:1433/database")
	case a.Path != "" && database != "":
		return nil, job.Usagef("the path of the address is its database, and an instance is an option: write sqlserver://user@host/database?instance=name")
	case a.Path != "":
		options.Set(msdsn.Database, a.Path)
	}
	// On this machine no one can stand between, and a server mostly has only the certificate that it has made for itself.
	if ip := net.ParseIP(host); !options.Has(msdsn.Encrypt) {
		local := (ip.IsLoopback() || strings.EqualFold(host, "localhost")) && !options.Has(msdsn.Certificate) && !options.Has(msdsn.ServerCertificate)
		options.Set(msdsn.Encrypt, strconv.FormatBool(!local))
	}
	// As with Microsoft's clients, encrypt=false still hides the login, from whoever answers.
	if slices.Contains([]string{"false", "no", "optional"}, strings.ToLower(options.Get(msdsn.Encrypt))) && !options.Has(msdsn.TrustServerCertificate) && !options.Has(msdsn.Certificate) {
		options.Set(msdsn.TrustServerCertificate, "true")
	}
	// The driver gets no password here, as its errors may repeat what they are about.
	u := url.URL{Scheme: sqlserver.Name, Host: net.JoinHostPort(host, cmp.Or(port, "1433")), RawQuery: options.Encode()}
	if c.driver, err = msdsn.Parse(u.String()); err != nil {
		return nil, job.Usagef("the sqlserver address has a wrong option: %v", err)
	}
	d := &c.driver
	d.User, d.Password = cmp.Or(a.User, os.Getenv("SQLCMDUSER")), cmp.Or(string(a.Password), os.Getenv("SQLCMDPASSWORD"))
	d.AppName, d.PacketSize, d.DisableRetry, d.DialTimeout = cmp.Or(options.Get(msdsn.AppName), "decant"), packetSize, true, c.timeout
	if port == "" && instance != "" {
		d.Instance, d.Port = instance, 0
	}
	return c, nil
}
