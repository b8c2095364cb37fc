package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
)

var (
	errMissing = endpoint.Mark(endpoint.Mark(errors.New("no such file or bucket"), fs.ErrNotExist), endpoint.ErrMissing)
	errExists  = endpoint.Mark(fs.ErrExist, endpoint.ErrExists)
)

// status returns the HTTP status of a failure, or 0 if no server answered.
func status(err error) int {
	if e, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && e.Response != nil && e.Response.Response != nil {
		return e.HTTPStatusCode()
	}
	return 0
}

// failure puts an error of the SDK in few words, and says what kind it is. A failed condition is taken for a name that exists.
func failure(ctx context.Context, name string, err error) error {
	if err == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", name, explain(err)))
}

func explain(err error) error {
	var code string
	brief := err
	if e, ok := errors.AsType[smithy.APIError](err); ok {
		code = e.ErrorCode()
		brief = fmt.Errorf("the server answered %d %s", status(err), cmp.Or(e.ErrorMessage(), code))
	} else if e, ok := errors.AsType[*url.Error](err); ok {
		brief = errors.New(e.Err.Error()) // an io.EOF in it is not the end of a file
	}
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	switch s := status(err); {
	case strings.Contains(err.Error(), "get identity: "): // the SDK has no type for it
		return endpoint.Mark(fmt.Errorf("found no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
			"or AWS_PROFILE, or add anonymous=true to the address (%w)", brief), endpoint.ErrLogin)
	case code == "NoSuchBucket":
		return endpoint.Mark(errors.New("no such bucket"), endpoint.ErrMissing)
	case code == "NoSuchKey", code == "NotFound":
		return errMissing
	case s == http.StatusPreconditionFailed, code == "ConditionalRequestConflict":
		return errExists
	case s == http.StatusMovedPermanently, code == "AuthorizationHeaderMalformed":
		return fmt.Errorf("%w; name the bucket's region with ?region=", brief)
	case s == http.StatusUnauthorized, code == "InvalidAccessKeyId", code == "SignatureDoesNotMatch", code == "ExpiredToken":
		return endpoint.Mark(brief, endpoint.ErrLogin)
	case s == http.StatusInsufficientStorage, code == "QuotaExceeded":
		return endpoint.Mark(brief, endpoint.ErrFull)
	case s == http.StatusForbidden:
		return endpoint.Mark(fmt.Errorf("%w; check the credentials and their rights", brief), endpoint.ErrDenied)
	case unsent, s/100 == 2, s == http.StatusTooManyRequests, s >= 500 && s != http.StatusNotImplemented:
		return endpoint.Mark(brief, endpoint.ErrConnection)
	}
	return brief
}

func changed(name string) error { return fmt.Errorf("%s: %w", name, store.ErrChanged) }
