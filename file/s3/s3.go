// Package s3 lets decant read and write files in Amazon S3 and in the stores that speak its protocol. Import it for its effect:
//
//	import _ "github.com/decantdb/decant/file/s3"
//
// An address is s3://BUCKET/KEY, with the parameters of gocloud.dev's s3blob.
package s3

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob/s3blob"

	"github.com/decantdb/decant/file/internal/stall"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// stallLimit leaves a server time to copy a part, during which it may be silent.
const stallLimit = 2 * time.Minute

func init() { store.Register("s3", open) }

// open takes the client out of gocloud.dev's bucket, whose portable calls
// can neither copy an object of over 5 GB nor let the parts of an upload grow.
func open(ctx context.Context, name, prefix string, parameters url.Values) (store.Bucket, error) {
	b := &bucket{name: name, prefix: prefix}
	if parameters.Has("endpoint") {
		if u, err := url.Parse(parameters.Get("endpoint")); err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" {
			return nil, job.Usagef("%s: endpoint takes a URL with no login, such as https://HOST:PORT", b)
		}
	}
	var opener s3blob.URLOpener
	portable, err := opener.OpenBucketURL(ctx, &url.URL{Scheme: "s3", Host: name, RawQuery: parameters.Encode()})
	if err != nil {
		if strings.HasPrefix(err.Error(), "open bucket") {
			err = cmp.Or(errors.Unwrap(err), err) // it repeats the parameters
		}
		return nil, job.Usagef("%s: %v", b, err)
	}
	defer portable.Close()
	portable.As(&b.client)
	b.encryption = opener.Options.EncryptionType
	if key := opener.Options.KMSEncryptionID; key != "" {
		b.kmsKey = &key
	}

	b.client = s3.New(b.client.Options(), func(o *s3.Options) {
		o.Region, o.Logger = cmp.Or(o.Region, "us-east-1"), logging.Nop{}
		if (parameters.Has("endpoint") || o.BaseEndpoint != nil) && !parameters.Has("use_path_style") && !parameters.Has("s3ForcePathStyle") {
			o.UsePathStyle = true
		}
		// Uploads carry Content-MD5, which every store checks; not all know the newer checksums.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		if client, ok := o.HTTPClient.(*awshttp.BuildableClient); ok {
			o.HTTPClient = client.WithTransportOptions(func(t *http.Transport) { stall.Guard(t, stallLimit) })
		}
	})
	return b, nil
}
