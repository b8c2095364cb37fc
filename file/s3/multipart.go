package s3

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// cleanupTime bounds the removal of parts, which also runs after a copy has been cancelled.
const cleanupTime = 20 * time.Second

// A multipart is an object that is being put together. Its parts cost money until it is completed or aborted.
type multipart struct {
	bucket *bucket
	name   string
	id     *string

	mu    sync.Mutex
	parts []types.CompletedPart
}

func (b *bucket) startMultipart(ctx context.Context, name string) (*multipart, error) {
	started, err := b.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{
		Bucket: &b.name, Key: b.key(name), ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey,
	})
	if err != nil {
		return nil, failure(ctx, b.full(name), err)
	}
	return &multipart{bucket: b, name: name, id: started.UploadId}, nil
}

func (m *multipart) add(number int32, etag *string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.parts = append(m.parts, types.CompletedPart{PartNumber: &number, ETag: etag})
}

func (m *multipart) complete(ctx context.Context, overwrite bool) error {
	b := m.bucket
	slices.SortFunc(m.parts, func(x, y types.CompletedPart) int { return cmp.Compare(*x.PartNumber, *y.PartNumber) })
	return b.publish(ctx, m.name, overwrite, func(ifNoneMatch *string) error {
		_, err := b.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
			Bucket: &b.name, Key: b.key(m.name), UploadId: m.id, IfNoneMatch: ifNoneMatch,
			MultipartUpload: &types.CompletedMultipartUpload{Parts: m.parts},
		})
		return err
	})
}

func (m *multipart) abort(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	b := m.bucket
	// The caller has a failure to report already.
	_, _ = b.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: &b.name, Key: b.key(m.name), UploadId: m.id})
}
