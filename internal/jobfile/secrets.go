package jobfile

import "regexp"

var (
	secretName = regexp.MustCompile(`(?i)password|passwd|passphrase|pwd|secret|token|credential|signature|apikey|(^|[_.-])(pass|pw|sig|key|key_id)$`)
	// secretURL matches what follows the scheme of a URL with a password or a signature.
	secretURL = regexp.MustCompile(`(?is)://(.*:.*@.*|.*(password|passwd|pwd|sig|token|key|secret)[\w.-]*=.*)`)
)

// SecretName reports whether a variable, setting or parameter is named as those that hold secrets are.
func SecretName(name string) bool { return secretName.MatchString(name) }

// SecretOfURL returns the part of a URL within a text that may hold a password, or "". An error quotes one that was put in the wrong place.
func SecretOfURL(text string) string {
	if m := secretURL.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}
