package mongodb

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/connstring"

	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

const connectTimeout = 10 * time.Second

type config struct {
	options *options.ClientOptions
	// rowTimeout limits the wait for the answer to a read or write of rows; 0 for no limit.
	rowTimeout time.Duration
	// patient means that the address says how long to wait for a server, so a first failure is not the end.
	patient bool
}

// urlOptions are the options of an address, by their names in lower case.
type urlOptions url.Values

// take removes an option under all its names, and returns its value.
func (o urlOptions) take(names ...string) (value string) {
	for _, name := range names {
		name = strings.ToLower(name)
		value = cmp.Or(value, url.Values(o).Get(name))
		delete(o, name)
	}
	return value
}

func (o urlOptions) takeFlag(name string) (bool, error) {
	text := o.take(name)
	if text != "" && text != "true" && text != "false" {
		return false, job.Usagef("%s takes true or false, not %q", name, text)
	}
	return text == "true", nil
}

// configure reads an address. The driver gets all options but those about TLS and socketTimeoutMS.
func configure(a endpoint.Address, side setting.Side) (*config, error) {
	if len(a.Settings) > 0 {
		return nil, side.Refuse(a.Settings[0], "MongoDB has no session settings; options go in its address")
	}
	if a.Path == "" {
		return nil, job.Usagef("the address names no database: write it after the host, as in %s://user@host/shop", a.Scheme)
	}
	if strings.ContainsAny(a.Path, "/\\. \"$\x00") {
		return nil, job.Usagef(`the name of a MongoDB database has no space and none of / \ . " $: %q`, a.Path)
	}
	given := urlOptions{}
	for name, values := range a.Options {
		given[strings.ToLower(name)] = values
	}
	for name, secret := range a.Secrets {
		given[strings.ToLower(name)] = []string{string(secret)}
	}
	c := &config{}
	if text := given.take("socketTimeoutMS"); text != "" {
		millis, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return nil, job.Usagef("socketTimeoutMS takes a number of milliseconds, not %q", text)
		}
		c.rowTimeout = time.Duration(millis) * time.Millisecond
	}
	if form := given.take("uuidRepresentation"); form != "" && form != "standard" {
		return nil, job.Usagef("uuidRepresentation=%s is not supported: decant knows only standard UUIDs, and reads the older ones as Extended JSON", form)
	}
	secure, err := configureTLS(given)
	if err != nil {
		return nil, err
	}
	if c.options, err = driverOptions(a, given); err != nil {
		return nil, err
	}
	if limit := c.options.ConnectTimeout; limit != nil && *limit <= 0 {
		return nil, job.Usagef("connectTimeoutMS takes a number of milliseconds from 1 on: decant does not wait for a server without end")
	}
	if secure != nil {
		c.options.SetTLSConfig(secure)
	}
	c.setDefaults()
	if side == setting.Target || c.options.ReadPreference == nil {
		// A target's secondary may not yet have what was written.
		c.options.SetReadPreference(readpref.Primary())
	}
	if side == setting.Target && !c.options.WriteConcern.Acknowledged() {
		return nil, job.Usagef("w=0 is not allowed: decant must learn whether each document was stored")
	}
	if err := c.options.Validate(); err != nil {
		return nil, job.Usagef("%v", err)
	}
	return c, nil
}

func (c *config) setDefaults() {
	o := c.options.SetDialer(pool.Dialer(0))
	if o.AppName == nil {
		o.SetAppName("decant")
	}
	if o.ConnectTimeout == nil {
		o.SetConnectTimeout(connectTimeout)
	}
	if c.patient = o.ServerSelectionTimeout != nil; !c.patient {
		o.SetServerSelectionTimeout(*o.ConnectTimeout)
	}
}

// driverOptions has the driver parse the address, with a stand-in for the password so that no error of its can show that.
func driverOptions(a endpoint.Address, given urlOptions) (*options.ClientOptions, error) {
	mechanism := strings.ToUpper(url.Values(given).Get("authmechanism"))
	login := ""
	switch {
	case a.User == "" && a.Password != "":
		return nil, job.Usagef("the address has a password but no user")
	case a.Password != "":
		login = url.UserPassword(a.User, "x").String() + "@"
	case a.User != "" && (mechanism == "" || mechanism == "PLAIN" || strings.HasPrefix(mechanism, "SCRAM")):
		return nil, fmt.Errorf("%w: user %q needs a password", endpoint.ErrLogin, a.User)
	case a.User != "":
		login = url.User(a.User).String() + "@"
	}
	uri := a.Scheme + "://" + login + cmp.Or(a.Host, "localhost") + "/" + url.QueryEscape(a.Path) + "?" + url.Values(given).Encode()
	parsed, err := connstring.ParseAndValidate(uri)
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return nil, fmt.Errorf("%w: %w", endpoint.ErrConnection, lookup)
	} else if err != nil {
		return nil, blameOption(given, err)
	}
	if unknown := slices.Sorted(maps.Keys(parsed.UnknownOptions)); len(unknown) > 0 {
		return nil, job.Usagef("MongoDB's driver has no option %q: see docs/connections.md", unknown[0])
	}
	o := options.Client().ApplyURI(uri)
	if o.Auth != nil && a.Password != "" {
		o.Auth.Password = string(a.Password)
	}
	return o, nil
}

// blameOption names the option that the driver cannot read, which its own error does not.
func blameOption(given urlOptions, err error) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		_, alone := connstring.Parse("mongodb://localhost/?" + url.Values{name: given[name]}.Encode())
		if alone != nil && alone.Error() == err.Error() {
			return job.Usagef("the option %s has a value that MongoDB's driver does not take", name)
		}
	}
	return job.Usagef("%v", err)
}
