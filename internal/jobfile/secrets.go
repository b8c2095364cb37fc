package jobfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	secretName = regexp.MustCompile(`(?i)password|passwd|passphrase|pwd|secret|token|credential|signature|apikey|(^|[_.-])(pass|pw|sig|key|key_id)$`)
	// secretURL matches what follows the scheme of a URL with a password or a signature.
	secretURL = regexp.MustCompile(`(?is)://(.*:.*@.*|.*(password|passwd|pwd|sig|token|key|secret)[\w.-]*=.*)`)
)

// SecretName reports whether a variable, setting or parameter is named as those that hold secrets are.
func SecretName(name string) bool { return secretName.MatchString(name) }

// maxSecrets bounds the work for each message.
const maxSecrets = 2000

// Secrets are texts to keep out of messages.
type Secrets []string

// Add takes note of a secret. One of a few characters is left alone: stars in ordinary words would give it away.
func (s *Secrets) Add(text string) {
	if len(text) >= 4 && !slices.Contains(*s, text) && len(*s) < maxSecrets {
		*s = append(*s, text)
	}
}

// AddURL takes note of a URL within a text, if it may hold a password. An error quotes one that was put in the wrong place.
func (s *Secrets) AddURL(text string) {
	if m := secretURL.FindStringSubmatch(text); m != nil {
		s.Add(m[1])
	}
}

// Hide puts stars in a message for each secret, also where it is quoted.
func (s Secrets) Hide(message string) string {
	// The longest go first, as they may hold others.
	for _, secret := range slices.SortedFunc(slices.Values(s), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		quoted := strconv.Quote(secret)
		message = strings.ReplaceAll(strings.ReplaceAll(message, secret, "***"), quoted[1:len(quoted)-1], "***")
	}
	return message
}

// HideIn returns an error that reads as Hide would have it.
func (s Secrets) HideIn(err error) error {
	if err == nil || s.Hide(err.Error()) == err.Error() {
		return err
	}
	return &hidden{s.Hide(err.Error()), err}
}

type hidden struct {
	message string
	err     error
}

func (h *hidden) Error() string { return h.message }
func (h *hidden) Unwrap() error { return h.err }
