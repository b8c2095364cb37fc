package mysql

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
)

func TestMayUseTriggers(t *testing.T) {
	for grants, want := range map[string]bool{
		"GRANT ALL PRIVILEGES ON *.* TO `u`@`%`":                                      true,
		"GRANT SELECT, TRIGGER, EVENT ON `my\\_shop`.* TO `u`@`%`":                    true,
		"GRANT TRIGGER ON `my%`.* TO `u`@`%`":                                         true,
		"GRANT SELECT, TRIGGER ON `my_shop`.`t` TO `u`@`%`":                           true,
		"GRANT TRIGGER ON `my_shop`.`other` TO `u`@`%`":                               false,
		"GRANT ALL PRIVILEGES ON `my`.* TO `u`@`%`":                                   false,
		"GRANT SELECT ON `my_shop`.* TO `TRIGGER`@`%`":                                false,
		"GRANT TRIGGER ON *.* TO `u`@`%`\nREVOKE TRIGGER ON `my_shop`.* FROM `u`@`%`": false,
	} {
		if got := mayUseTriggers(strings.Split(grants, "\n"), catalog.Name{Schema: "my_shop", Name: "t"}); got != want {
			t.Errorf("%s: %t", grants, got)
		}
	}
}
