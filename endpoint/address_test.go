package endpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/decantdb/decant/job"
)

func init() {
	Register(&Driver{Schemes: []string{"server"}})
	Register(&Driver{Schemes: []string{"disk"}, Files: func(path string) bool { return strings.HasSuffix(path, ".disk") }})
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		"server://":                                  {},
		"SERVER:///shop":                             {Path: "shop"},
		"server://host:5432":                         {Host: "host:5432"},
		"server://ann@[::1]:1,b,c:3/my%20shop":       {User: "ann", Host: "[::1]:1,b,c:3", Path: "my shop"},
		"server://%2Frun%2Fdb/shop":                  {Host: "%2Frun%2Fdb", Path: "shop"},
		"server://ann@corp:pw@host/shop":             {User: "ann@corp", Password: "pw", Host: "host", Path: "shop"},
		"server://ann:pw@/shop?socket=/run/s":        {User: "ann", Password: "pw", Path: "shop", Options: url.Values{"socket": {"/run/s"}}},
		"server://host/a%40b":                        {Host: "host", Path: "a@b"},
		"server://host/shop?user=ann@corp":           {User: "ann@corp", Host: "host", Path: "shop"},
		"server://host?user=ann&password=p@w/x:1":    {User: "ann", Password: "p@w/x:1", Host: "host"},
		"server://ann:old@host/shop?PASSWORD=n@w":    {User: "ann", Password: "n@w", Host: "host", Path: "shop"},
		"server://ann:pw@host/shop?ca=/a@b/c&n=a+b":  {User: "ann", Password: "pw", Host: "host", Path: "shop", Options: url.Values{"ca": {"/a@b/c"}, "n": {"a+b"}}},
		"server://ann@host:1/shop?a=x@y&b=z@w":       {User: "ann", Host: "host:1", Path: "shop", Options: url.Values{"a": {"x@y"}, "b": {"z@w"}}},
		"server://ann@host?a=x@y":                    {User: "ann", Host: "host", Options: url.Values{"a": {"x@y"}}},
		"server://host/shop?sslpassword=k@y&mode=on": {Host: "host", Path: "shop", Options: url.Values{"mode": {"on"}}, Secrets: map[string]Secret{"sslpassword": "k@y"}},
	} {
		want.Scheme = "server"
		got, err := ParseAddress(text)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Address{}), cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestParsePaths(t *testing.T) {
	for text, want := range map[string]string{
		"shop.disk": "shop.disk", `C:\a b\shop.disk`: `C:\a b\shop.disk`, "at:noon.disk": "at:noon.disk",
		"disk:shop": "shop", "disk:///a/100%25?#": "/a/100%25?#",
	} {
		if got, err := ParseAddress(text); err != nil || got.Scheme != "disk" || got.Path != want || got.String() != want {
			t.Errorf("%s: got the path %q, %v", text, got.Path, err)
		}
	}
}

func TestPasswordsAsWrittenOrEncoded(t *testing.T) {
	for _, password := range []string{
		"p@ss", "p#ss", "100%", "%zz%41", "%ff", "@@", "a:b", "a/b", "12/34", "a?b", "a+b c", "pä'\"\\", "a@b/c?d", "a?b=c", "a&pwd=b", "12?a=b", "p@ss?a=b", "p@s/s?#=1",
	} {
		for _, login := range []string{"ann:" + password, url.UserPassword("ann", password).String()} {
			a, err := ParseAddress("server://" + login + "@host:1/shop?mode=on")
			if err != nil || string(a.Password) != password || a.String() != "server://ann@host:1/shop" || a.Options.Encode() != "mode=on" {
				t.Errorf("%s: got the password %q in %s, %v", login, string(a.Password), a, err)
			}
		}
	}
}

func TestWrongAddressesHideTheirPasswords(t *testing.T) {
	for _, text := range []string{
		"", "disk:", "other://ann:hunter2@host/shop.disk", "server:ann:hunter2@host", "server://ann:hunter2/shop", "server://ann:hunter2@host:port/shop",
		"server://ann:hunter2@host:65536/shop", "server://host/shop?password=a&hunter2", "server://host/shop&password=hunter2", "host=a password=hunter2", "ann:hunter2@tcp(host)/shop",
	} {
		_, err := ParseAddress(text)
		if _, usage := errors.AsType[*job.UsageError](err); !usage || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAddressPrintsNoSecret(t *testing.T) {
	a, err := ParseAddress("server://ann:hunter2@host/shop?sslpassword=hunter2")
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(a)
	if err != nil {
		t.Fatal(err)
	}
	if text := fmt.Sprintf("%v %+[1]v %#[1]v %q %v %s", a, a.Password, a.Secrets, encoded); strings.Contains(text, "hunter2") {
		t.Error(text)
	}
}

func TestSameFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("a.disk", nil, 0o600), os.WriteFile("b.disk", nil, 0o600), os.Link("a.disk", "link.disk")); err != nil {
		t.Fatal(err)
	}
	absolute, _ := filepath.Abs("a.disk")
	a, _ := ParseAddress("a.disk")
	for text, want := range map[string]bool{absolute: true, "disk:link.disk": true, "b.disk": false, "new.disk": false, "server://host/a.disk": false} {
		if other, _ := ParseAddress(text); a.SameFile(other) != want {
			t.Errorf("SameFile(%s) is not %t", text, want)
		}
	}
}
