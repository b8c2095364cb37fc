// Package saved keeps the user's connections by name. Its file holds no secret: those are in the system's keyring,
// or else in the memory of the process that was told them. Either way they are bound to one address, and serve no other.
package saved

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// ErrUnknown is a name under which nothing is saved.
var ErrUnknown = errors.New("no such saved connection")

// Prefix makes a name that of a connection, even where a file has it too.
const Prefix = "saved:"

// A Connection is safe to show.
type Connection struct {
	Name string `json:"name"`
	// Address has no password for its login, and *** for each secret that has another place in it.
	Address string `json:"address"`
	// Item names the keyring's entry with its secrets, if there is one.
	Item string `json:"keyring,omitempty"`
}

// A Store may be used concurrently, and by several processes.
type Store struct {
	folder  string
	keyring Keyring

	mu   sync.Mutex
	told map[Connection]secrets
}

// New returns the store in a folder, which is made at the first write. With a nil keyring, secrets stay in memory.
func New(folder string, keyring Keyring) *Store {
	return &Store{folder: folder, keyring: keyring, told: map[Connection]secrets{}}
}

// Default returns the user's own store.
func Default() (*Store, error) {
	folder, err := Folder()
	if err != nil {
		return nil, err
	}
	return New(folder, system{}), nil
}

// A name has no dot, slash or colon, so that it reads as no address.
var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]*$`)

// IsName reports whether a connection could be called so.
func IsName(text string) bool {
	return utf8.RuneCountInString(text) <= 64 && namePattern.MatchString(text)
}

// Get returns one connection, or ErrUnknown.
func (s *Store) Get(name string) (Connection, error) {
	all, err := s.List()
	if err != nil {
		return Connection{}, err
	}
	i, err := index(all, name)
	if err != nil {
		return Connection{}, err
	}
	return all[i], nil
}

func index(all []Connection, name string) (int, error) {
	if i := slices.IndexFunc(all, func(c Connection) bool { return c.Name == name }); i >= 0 {
		return i, nil
	} else if !IsName(name) { // it may be an address, with a password
		return 0, endpoint.Mark(job.Usagef("that is not the name of a saved connection"), ErrUnknown)
	}
	return 0, endpoint.Mark(job.Usagef("no connection is saved as %q", name), ErrUnknown)
}

// Lookup returns the connection that stands where an address is expected. found is false for an address or a path.
// It refuses a name that a file or folder in the working directory has too.
func (s *Store) Lookup(text string) (c Connection, found bool, err error) {
	name, explicit := strings.CutPrefix(text, Prefix)
	if !explicit && !IsName(name) {
		return c, false, nil
	}
	if c, err = s.Get(name); errors.Is(err, ErrUnknown) && !explicit {
		return c, false, nil
	} else if err != nil {
		return c, false, err
	} else if _, err := os.Lstat(name); err == nil && !explicit {
		return c, false, job.Usagef("%[1]s is both a saved connection and a file or folder here: write %[2]s%[1]s or ./%[1]s", name, Prefix)
	}
	return c, true, nil
}

// A Draft is a connection as the user gives it.
type Draft struct {
	// Address may hold secrets. Password, if any, takes the place of its login's.
	Name, Address, Password string
	// Replaces names the connection that is being edited. Its secrets stay only if the address does.
	Replaces string
	// Keep puts the secrets in the keyring. Otherwise they last as long as the Store.
	Keep bool
}

// Try returns the address that a draft would connect to, secrets and all. It saves nothing.
func (s *Store) Try(d Draft) (string, error) {
	c, known, _, err := s.prepare(d)
	if err != nil {
		return "", err
	}
	return known.fill(c, nil)
}

// prepare takes a draft apart. old is the connection that it replaces.
func (s *Store) prepare(d Draft) (c Connection, known secrets, old Connection, err error) {
	c.Name = d.Name
	if c.Address, known, err = split(strings.TrimSpace(d.Address)); err != nil {
		return c, nil, old, err
	} else if d.Password != "" {
		if err = known.add(c.Address, Password, d.Password); err != nil {
			return c, nil, old, err
		}
	}
	if d.Replaces == "" {
		return c, known, old, nil
	} else if old, err = s.Get(d.Replaces); err != nil || old.Address != c.Address {
		return c, known, old, err
	}
	earlier, unread := s.secretsOf(old)
	if unread != nil && len(known) == 0 && d.Keep {
		c.Item = old.Item // a keyring that is locked now still has them
	}
	return c, earlier.with(known), old, nil
}

// Save adds a connection, or edits one. A *KeyringError means that it was saved all the same.
func (s *Store) Save(d Draft) (Connection, error) {
	if !IsName(d.Name) {
		return Connection{}, job.Usagef("a connection's name has up to 64 letters, digits, hyphens and underscores, and starts with a letter or a digit")
	}
	c, known, old, err := s.prepare(d)
	if err != nil {
		return Connection{}, err
	}
	return s.put(c, old, known, d.Keep)
}

// put writes c in the place of old, if that has a name. The keyring may wait for the user, so it is never asked under the lock.
func (s *Store) put(c, old Connection, known secrets, keep bool) (Connection, error) {
	var unkept error
	if keep && len(known) > 0 {
		c.Item, unkept = s.deposit(c.Address, known)
	}
	err := s.update(func(all []Connection) ([]Connection, error) {
		if old.Name != "" {
			i := slices.Index(all, old)
			if i < 0 {
				return nil, fmt.Errorf("connection %q was changed meanwhile, and nothing was saved: try again", old.Name)
			}
			all = slices.Delete(all, i, i+1)
		}
		if i := slices.IndexFunc(all, func(other Connection) bool { return strings.EqualFold(other.Name, c.Name) }); i >= 0 {
			why := ""
			if all[i].Name != c.Name {
				why = ", and names must differ in more than case"
			}
			return nil, endpoint.Mark(job.Usagef("a connection is saved as %q already%s", all[i].Name, why), endpoint.ErrExists)
		}
		return append(all, c), nil
	})
	if err != nil {
		if c.Item != old.Item {
			_ = s.forget(c) // the first error is the one to mend
		}
		return Connection{}, err
	}
	if c.Item != old.Item || c.Item == "" {
		if err := s.forget(old); unkept == nil {
			unkept = err
		}
	}
	s.remember(c, known)
	return c, unkept
}

// Remove deletes a connection and its secrets. A *KeyringError means that it is gone all the same.
func (s *Store) Remove(name string) error {
	var removed Connection
	err := s.update(func(all []Connection) ([]Connection, error) {
		i, err := index(all, name)
		if err != nil {
			return nil, err
		}
		removed = all[i]
		return slices.Delete(all, i, i+1), nil
	})
	if err != nil {
		return err
	}
	return s.forget(removed)
}

// Address returns what to connect to, secrets and all, or a *MissingError. A login that was saved without
// a password is returned so, as it may need none: if the server refuses it, ask the user, and call Tell.
func (s *Store) Address(name string) (string, error) {
	c, err := s.Get(name)
	if err != nil {
		return "", err
	}
	return s.AddressOf(c)
}

// AddressOf is Address for a connection that has been looked up.
func (s *Store) AddressOf(c Connection) (string, error) {
	known, unread := s.secretsOf(c)
	return known.fill(c, unread)
}

// Answered returns the address with the secrets that the user has typed, by their names, so that they can be tried before Tell.
func (s *Store) Answered(c Connection, typed map[string]string) (string, error) {
	known, err := s.answered(c, typed)
	if err != nil {
		return "", err
	}
	return known.fill(c, nil)
}

func (s *Store) answered(c Connection, typed map[string]string) (secrets, error) {
	known, _ := s.secretsOf(c) // what cannot be read has been asked for
	known = known.with(nil)
	for name, value := range typed {
		if err := known.add(c.Address, name, value); err != nil {
			return nil, err
		}
	}
	return known, nil
}

// Tell takes the secrets that the user has typed for c. They serve only while it is saved as it is in c.
// With keep they go into the keyring too; a *KeyringError means that they are in memory all the same.
func (s *Store) Tell(c Connection, typed map[string]string, keep bool) error {
	known, err := s.answered(c, typed)
	if err != nil {
		return err
	}
	if s.remember(c, known); !keep {
		return nil
	}
	kept := c
	if kept.Item, err = s.deposit(c.Address, known); err != nil {
		return err
	}
	_, err = s.put(kept, c, known, false)
	return err
}
