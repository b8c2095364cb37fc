package clickhouse

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	dialect "github.com/decantdb/decant/dialect/clickhouse"
	"github.com/decantdb/decant/endpoint"
)

// A serverError is an exception.
type serverError struct {
	code    int
	message string
}

func (e *serverError) Error() string { return e.message }

// The codes that are acted on here.
const (
	codeIllegalType, codeTypeMismatch = 43, 53
	codeNoCommonType                  = 386
	codeIncorrectData                 = 117
	codeSameQueryID, codeSessionBusy  = 216, 373
	codeInvalidPartition              = 248
	codeNullInColumn, codeConstraint  = 349, 469
)

var classes = map[error][]int{
	endpoint.ErrMissing: {60, 81, 218, 390},
	endpoint.ErrExists:  {57, 82},
	endpoint.ErrLogin:   {192, 193, 194, 195, 516},
	endpoint.ErrDenied:  {164, 291, 392, 497},
	endpoint.ErrFull:    {243},
	// Sockets, a lost session, a replica without Keeper, and an insert whose fate is unknown.
	endpoint.ErrConnection: {209, 210, 242, 319, 372, 999},
	// Too many queries or parts, a session that its last request has not let go of yet, and a lock that was not got.
	endpoint.ErrConflict: {202, 252, codeSessionBusy, 473},
}

func hasCode(err error, codes ...int) bool {
	e, ok := errors.AsType[*serverError](err)
	return ok && slices.Contains(codes, e.code)
}

var (
	exceptionStart = regexp.MustCompile(`(?:Code: (\d+)\. DB::\w*Exception: )+`)
	exceptionEnd   = regexp.MustCompile(`(?s)( \(version \d|\s*\d+ \w+\r?\n__exception__).*`)
	violated       = regexp.MustCompile(`^Constraint (` + dialect.Quoted + `|\w+) for table .*? is violated at row \d+\. `)
)

// exceptionIn returns the exception that some text holds, or nil.
func exceptionIn(text string) error {
	at := exceptionStart.FindStringSubmatchIndex(text)
	if at == nil {
		return nil
	}
	code, _ := strconv.Atoi(text[at[2]:at[3]]) // it is digits
	e := &serverError{code, strings.TrimSpace(exceptionEnd.ReplaceAllString(text[at[1]:], ""))}
	if m := violated.FindStringSubmatch(e.message); m != nil {
		// The server counts rows within a block, and names the scratch table.
		name := dialect.Unquote(m[1])
		return &endpoint.RowError{Constraint: name, Message: "the check " + name + " is violated. " + e.message[len(m[0]):]}
	} else if code == codeConstraint || code == codeNullInColumn {
		return &endpoint.RowError{Message: e.message}
	}
	for class, codes := range classes {
		if slices.Contains(codes, code) {
			return endpoint.Mark(e, class)
		}
	}
	return e
}

// ofSource takes the class off the refusal of a read, which passes through Write and must not be taken for the target's.
// Those that are worth another try keep theirs.
func ofSource(err error) error {
	refused := errors.As(err, new(*serverError)) || errors.As(err, new(*endpoint.RowError))
	if !refused || errors.Is(err, endpoint.ErrConnection) || errors.Is(err, endpoint.ErrConflict) || errors.Is(err, endpoint.ErrLogin) {
		return err
	}
	return endpoint.Withhold(errors.New(err.Error()), err)
}

// refusal explains an answer that is no success. It may come from a proxy.
func refusal(r *http.Response, body string) error {
	if err := exceptionIn(body); err != nil {
		return err
	}
	err := fmt.Errorf("the server answered %s: %.200q", r.Status, strings.TrimSpace(body))
	switch r.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		return endpoint.Mark(err, endpoint.ErrLogin)
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return endpoint.Mark(err, endpoint.ErrConnection)
	}
	return err
}

// lost explains a request without an answer. It leaves out the URL, which has statements and settings, and never passes for io.EOF.
func lost(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	var advice string
	if errors.As(err, new(x509.HostnameError)) {
		advice = "; connect by a name that the certificate has, or add sslmode=verify-ca to check only its authority"
	} else if errors.As(err, new(x509.UnknownAuthorityError)) {
		advice = "; name its authority with sslrootcert"
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		advice = "; use the port of HTTPS, or add secure=false"
	}
	return fmt.Errorf("%w: %s%s", endpoint.ErrConnection, err.Error(), advice)
}
