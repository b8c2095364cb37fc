package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"io/fs"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/semaphore"

	"github.com/decantdb/decant/file/store"
)

// minPart is the smallest part that S3 takes.
const minPart = 5 << 20

// background limits the bytes that all uploads together send while they go on filling. Beyond it, each waits for its own part.
var background = semaphore.NewWeighted(4 * minPart)

// partSize doubles every 1,000 parts, so that the 10,000 which S3 allows hold about 5 TB.
func partSize(sent int32) int { return minPart << (sent / 1000) }

type upload struct {
	// ctx ends with the first failure as its cause.
	ctx    context.Context
	fail   context.CancelCauseFunc
	bucket *bucket
	name   string

	buffer    []byte
	multipart *multipart
	sent      int32
	sending   sync.WaitGroup
	ended     bool
	err       error
}

func (b *bucket) Create(ctx context.Context, name string) (store.Upload, error) {
	if err := b.free(ctx, name); err != nil {
		return nil, err
	}
	u := &upload{bucket: b, name: name}
	u.ctx, u.fail = context.WithCancelCause(ctx)
	return u, nil
}

func (u *upload) Write(p []byte) (n int, err error) {
	for n < len(p) && u.ctx.Err() == nil {
		size := partSize(u.sent)
		if len(u.buffer) == size {
			u.send()
			continue
		}
		more := p[n:min(len(p), n+size-len(u.buffer))]
		if len(u.buffer)+len(more) > max(cap(u.buffer), 256<<10) { // small files stay small, and append would overshoot
			u.buffer = append(make([]byte, 0, size), u.buffer...)
		}
		u.buffer, n = append(u.buffer, more...), n+len(more)
	}
	return n, context.Cause(u.ctx)
}

// send makes a part of the buffer.
func (u *upload) send() {
	b, data := u.bucket, u.buffer
	if u.multipart == nil {
		var err error
		if u.multipart, err = b.startMultipart(u.ctx, u.name); err != nil {
			u.fail(err)
			return
		}
	}
	u.sent++
	input := &s3.UploadPartInput{Bucket: &b.name, Key: b.key(u.name), UploadId: u.multipart.id, PartNumber: aws.Int32(u.sent)}
	put := func() {
		input.Body, input.ContentMD5 = bytes.NewReader(data), checksum(data)
		if part, err := b.client.UploadPart(u.ctx, input); err != nil {
			u.fail(failure(u.ctx, b.full(u.name), err))
		} else {
			u.multipart.add(*input.PartNumber, part.ETag)
		}
	}
	if !background.TryAcquire(int64(len(data))) {
		put()
		u.buffer = data[:0]
		return
	}
	u.buffer = nil
	u.sending.Go(func() {
		defer background.Release(int64(len(data)))
		put()
	})
}

func (u *upload) Close() error {
	if u.ended {
		return u.err
	}
	if u.multipart != nil && u.ctx.Err() == nil {
		u.send()
	}
	u.sending.Wait()
	switch b := u.bucket; {
	case u.ctx.Err() != nil:
		u.err = context.Cause(u.ctx)
	case u.multipart != nil:
		u.err = u.multipart.complete(u.ctx, false)
	default:
		u.err = b.publish(u.ctx, u.name, false, func(ifNoneMatch *string) error {
			_, err := b.client.PutObject(u.ctx, &s3.PutObjectInput{
				Bucket: &b.name, Key: b.key(u.name), Body: bytes.NewReader(u.buffer), ContentMD5: checksum(u.buffer),
				IfNoneMatch: ifNoneMatch, ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey,
			})
			return err
		})
	}
	if u.err != nil {
		u.Abort()
	}
	u.fail(fs.ErrClosed)
	u.ended, u.buffer = true, nil
	return u.err
}

func (u *upload) Abort() {
	if u.ended {
		return
	}
	u.ended, u.buffer, u.err = true, nil, cmp.Or(u.err, fs.ErrClosed)
	u.fail(u.err)
	u.sending.Wait()
	if u.multipart != nil {
		u.multipart.abort(u.ctx)
	}
}

func checksum(data []byte) *string {
	sum := md5.Sum(data)
	return aws.String(base64.StdEncoding.EncodeToString(sum[:]))
}
