package s3

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/encoding/httpbinding"
	"golang.org/x/sync/errgroup"
)

// copyPart is the most that one request copies. S3's own limit is 5 GB. Tests change it.
var copyPart int64 = 1 << 30

// Move copies within the store, and then deletes. The new object appears whole or not at all.
func (b *bucket) Move(ctx context.Context, from, to string, overwrite bool) error {
	if err := b.check(to); err != nil {
		return err
	}
	old, err := b.head(ctx, from)
	if err == nil && !overwrite {
		err = b.free(ctx, to)
	}
	if err != nil || from == to {
		return err
	}
	source := aws.String(httpbinding.EscapePath(b.name+"/"+b.prefix+from, false))
	if old.size > copyPart {
		err = b.copyParts(ctx, source, old.size, to, overwrite)
	} else {
		err = b.publish(ctx, to, overwrite, func(ifNoneMatch *string) error {
			_, err := b.client.CopyObject(ctx, &s3.CopyObjectInput{
				Bucket: &b.name, Key: b.key(to), CopySource: source, IfNoneMatch: ifNoneMatch,
				ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey,
			})
			return err
		})
	}
	if err != nil {
		return err
	}
	return b.Remove(ctx, from)
}

func (b *bucket) copyParts(ctx context.Context, source *string, size int64, to string, overwrite bool) error {
	m, err := b.startMultipart(ctx, to)
	if err != nil {
		return err
	}
	group, copying := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for start := int64(0); start < size; start += copyPart {
		group.Go(func() error {
			number := int32(start/copyPart) + 1
			part, err := b.client.UploadPartCopy(copying, &s3.UploadPartCopyInput{
				Bucket: &b.name, Key: b.key(to), UploadId: m.id, PartNumber: &number,
				CopySource: source, CopySourceRange: byteRange(start, min(start+copyPart, size)),
			})
			if err == nil && part.CopyPartResult != nil {
				m.add(number, part.CopyPartResult.ETag)
				return nil
			} else if err == nil {
				return fmt.Errorf("%s: the server did not confirm part %d", b.full(to), number)
			}
			return failure(ctx, b.full(to), err)
		})
	}
	if err = group.Wait(); err == nil {
		err = m.complete(ctx, overwrite)
	}
	if err != nil {
		m.abort(ctx)
	}
	return err
}

func byteRange(start, end int64) *string { return aws.String(fmt.Sprintf("bytes=%d-%d", start, end-1)) }
