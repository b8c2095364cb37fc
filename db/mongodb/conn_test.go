package mongodb

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"github.com/youmark/pkcs8"
	"go.mongodb.org/mongo-driver/v2/bson"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/mongotest"
)

const storePassword = "st0re-secret"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func dial(t *testing.T, address string, side setting.Side) (*conn, error) {
	t.Helper()
	a, err := endpoint.ParseAddress(address)
	if err != nil {
		t.Fatal(err)
	}
	c, err := connect(t.Context(), a, side)
	if err == nil {
		t.Cleanup(func() { _ = c.Close() })
	}
	return c, err
}

func wantFailure(t *testing.T, err error, text string) {
	t.Helper()
	if text == "" && err != nil || text != "" && (err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "secret")) {
		t.Errorf("got %v, want %q and no secret", err, text)
	}
}

func TestAddressRefused(t *testing.T) {
	for rest, want := range map[string]string{
		"":                        "names no database",
		"a.b":                     "none of",
		"db?nonsense=1":           `no option "nonsense"`,
		"db?w=0":                  "w=0 is not allowed",
		"db?connectTimeoutMS=0":   "from 1 on",
		"db?socketTimeoutMS=soon": "milliseconds",
		"db?tlsVersions=SSLv3":    "choose from",
		"db?tlsCipherSuites=ROT":  `does not have "ROT"`,
		"db?tlsVersions=TLSv1.2&tlsCipherSuites=TLS_AES_128_GCM_SHA256": "none of tlsCipherSuites",
		"db?tls=false&tlsVersions=TLSv1.2":                              "turns TLS off",
		"db?tlsCAFile=missing.pem":                                      "no such file",
		"db?tlsCAFile=conn.go":                                          "not in PEM, PKCS#12 or JKS form",
		"db?tlsCAFilePassword=secret":                                   "add tlsCAFile",
		"db?authMechanismProperties=secret":                             "the option authmechanismproperties has a value",
	} {
		_, err := configure(must(endpoint.ParseAddress("mongodb://ann:secret@127.0.0.1/"+rest)), setting.Target)
		wantFailure(t, err, want)
	}
}

func TestAddressOptions(t *testing.T) {
	a := must(endpoint.ParseAddress("mongodb://ann:p@ss/:w%rd@127.0.0.1:1,127.0.0.1:2/shop?replicaSet=rs&readPreference=secondary&readPreferenceTags=dc:a&readPreferenceTags=dc:b"))
	o := must(configure(a, setting.Source)).options
	if o.Auth.Password != "p@ss/:w%rd" || o.Auth.AuthSource != "shop" || len(o.Hosts) != 2 || *o.ReplicaSet != "rs" || len(o.ReadPreference.TagSets()) != 2 {
		t.Errorf("got %+v, %v, %v", o.Auth, o.Hosts, o.ReadPreference)
	}
	a = must(endpoint.ParseAddress("mongodb://h/shop?authMechanismProperties=AWS_SESSION_TOKEN:secret&tlsCAFilePassword=secret&tlsCertificateKeyFilePassword=secret"))
	if got := a.Public(); got != "mongodb://h/shop" {
		t.Errorf("shown as %s", got)
	}
}

func TestLogin(t *testing.T) {
	db := mongotest.New(t)
	reader := must(url.Parse(db.User(t, "p@ss/w%rd secret", "read")))
	name, rest := reader.User.Username(), "@"+reader.Host+reader.Path
	c, err := dial(t, "mongodb://"+name+":p@ss/w%rd secret"+rest, setting.Target)
	if err != nil || !c.engine.Version.AtLeast(4) {
		t.Fatal(err)
	}
	if err := c.explain(c.db.CreateCollection(t.Context(), "t")); !errors.Is(err, endpoint.ErrDenied) {
		t.Errorf("a reader's write: %v", err)
	}
	for login, want := range map[string]string{name + ":wrong-secret": "authSource", name: "needs a password"} {
		_, err := dial(t, "mongodb://"+login+rest, setting.Source)
		if wantFailure(t, err, want); !errors.Is(err, endpoint.ErrLogin) {
			t.Errorf("%v is not ErrLogin", err)
		}
	}
	_, err = dial(t, "mongodb://"+rest[1:], setting.Source)
	wantFailure(t, err, "wants a login")
}

func TestUnreachable(t *testing.T) {
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	address := "mongodb://" + silent.Addr().String() + "/db?connectTimeoutMS=200"
	for _, want := range []string{"in time", "connection refused"} {
		_, err := dial(t, address, setting.Source)
		if wantFailure(t, err, want); !errors.Is(err, endpoint.ErrConnection) {
			t.Errorf("%v is not ErrConnection", err)
		}
		_ = silent.Close()
	}
}

func TestConnectionLost(t *testing.T) {
	db := mongotest.New(t)
	c := must(dial(t, db.Tap(t, func(sent string) bool { return strings.Contains(sent, "doomed") }), setting.Target))
	for range 2 {
		if err := c.explain(c.db.CreateCollection(t.Context(), "doomed")); !errors.Is(err, endpoint.ErrConnection) {
			t.Errorf("%v is not ErrConnection", err)
		}
	}
}

// writeStores puts the test certificates into a folder, in every format.
func writeStores(t *testing.T, from string) string {
	t.Helper()
	file := func(name string) []byte { return must(os.ReadFile(filepath.Join(from, name))) }
	block, _ := pem.Decode(file("ca.pem"))
	ca, client := must(x509.ParseCertificate(block.Bytes)), must(tls.X509KeyPair(file("client.pem"), file("client-key.pem")))
	jks := func(fill func(keystore.KeyStore) error) []byte {
		var out strings.Builder
		store := keystore.New()
		if err := errors.Join(fill(store), store.Store(&out, []byte(storePassword))); err != nil {
			t.Fatal(err)
		}
		return []byte(out.String())
	}
	locked := &pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: must(pkcs8.MarshalPrivateKey(client.PrivateKey, []byte(storePassword), nil))}
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"ca.pem":     []byte("\ufeff" + strings.ReplaceAll(string(file("ca.pem")), "\n", "\r\n")),
		"other.pem":  file("other-ca.pem"),
		"client.pem": append(file("client.pem"), pem.EncodeToMemory(locked)...),
		"ca.p12":     must(pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{ca}, storePassword)),
		"client.p12": must(pkcs12.Modern.Encode(client.PrivateKey, client.Leaf, nil, storePassword)),
		"ca.jks": jks(func(s keystore.KeyStore) error {
			return s.SetTrustedCertificateEntry("ca", keystore.TrustedCertificateEntry{Certificate: keystore.Certificate{Type: "X509", Content: ca.Raw}})
		}),
		"client.jks": jks(func(s keystore.KeyStore) error {
			chain := []keystore.Certificate{{Type: "X509", Content: client.Leaf.Raw}}
			return s.SetPrivateKeyEntry("me", keystore.PrivateKeyEntry{PrivateKey: must(x509.MarshalPKCS8PrivateKey(client.PrivateKey)), CertificateChain: chain}, []byte(storePassword))
		}),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestTLS(t *testing.T) {
	db := mongotest.New(t)
	testdb.Require(t, "throwaway mongodb", "DECANT_TEST_MONGODB_SOCKET")
	t.Chdir(writeStores(t, os.Getenv("DECANT_TEST_TLS_DIR")))
	named := strings.Replace(db.URL, "127.0.0.1", "localhost", 1)
	for address, want := range map[string]string{
		named + "&tlsCAFile=ca.pem":                                                         "",
		named + "&tlsCAFile=ca.pem&tlsVersions=TLSv1.2,TLSv1.3":                             "",
		named + "&tls=true":                                                                 "unknown authority",
		named + "&tlsCAFile=other.pem":                                                      "unknown authority",
		named + "&tlsInsecure=true":                                                         "",
		db.URL + "&tlsCAFile=ca.pem":                                                        "127.0.0.1",
		db.URL + "&tlsCAFile=ca.pem&tlsAllowInvalidHostnames=true":                          "",
		db.URL + "&tlsCAFile=other.pem&tlsAllowInvalidHostnames=true":                       "unknown authority",
		named + "&tlsCAFile=ca.pem&tlsVersions=TLSv1.1":                                     "connection failed",
		named + "&tlsCAFile=ca.jks&tlsCAFilePassword=wrong-secret":                          "password is wrong",
		named + "&tlsCAFile=ca.p12":                                                         "password is wrong",
		named + "&tlsCertificateKeyFile=client.pem":                                         "password is wrong",
		named + "&tlsCertificateKeyFile=ca.pem":                                             "0 private keys",
		named + "&tlsCAFile=ca.pem&tlsCipherSuites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256": "",
		named + "&tlsCAFile=ca.pem&tlsCipherSuites=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256":   "connection failed",
		named + "&tlsCAFile=ca.pem&tlsCipherSuites=TLS_CHACHA20_POLY1305_SHA256":            "not in tlsCipherSuites",
	} {
		_, name, _ := strings.Cut(address, "&")
		t.Run(name, func(t *testing.T) {
			_, err := dial(t, address, setting.Source)
			wantFailure(t, err, want)
		})
	}

	// Only a certificate that was really sent logs this user in.
	external := db.Mongo.Client().Database("$external")
	const subject, codeUserExists = "CN=decant_cert", 51003
	if err := external.RunCommand(t.Context(), bson.D{{Key: "createUser", Value: subject}, {Key: "roles", Value: bson.A{}}}).Err(); err != nil && !hasCode(err, codeUserExists) {
		t.Fatal(err)
	}
	for _, format := range []string{"pem", "p12", "jks"} {
		_, err := dial(t, "mongodb://"+must(url.Parse(named)).Host+"/db?authMechanism=MONGODB-X509&tlsCAFile=ca."+format+"&tlsCAFilePassword="+storePassword+
			"&tlsCertificateKeyFile=client."+format+"&tlsCertificateKeyFilePassword="+storePassword, setting.Source)
		wantFailure(t, err, "")
	}
}
