package mysql

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/decantdb/decant/dialect/mysql"
)

// orphans are a target's sessions whose connection was lost. The server may not notice that for hours, while
// their locks hold up the next attempt. Each is known by a named lock: after a restart, its number is another's.
type orphans struct {
	mu    sync.Mutex
	names []string
}

func (o *orphans) add(name string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.names = append(o.names, name)
}

func (o *orphans) take() (names []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	names, o.names = o.names, nil
	return names
}

// succeed gives a new session its name, and ends the orphans. A server may refuse either, as Galera does.
func (c *conn) succeed(ctx context.Context) error {
	c.name = "decant " + rand.Text()
	_, err := c.query(ctx, "SELECT GET_LOCK("+mysql.String(c.name)+", 0)")
	for _, name := range c.config.orphans.take() {
		var rows []row
		if rows, err = c.query(ctx, "SELECT IS_USED_LOCK("+mysql.String(name)+")"); err == nil && rows[0][0] != nil {
			err = c.exec(ctx, "KILL "+rows[0].text(0))
		}
		if c.broken {
			c.config.orphans.add(name)
		}
	}
	if c.broken {
		return err
	}
	return nil
}
