package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
)

// maxBreaks is how often in a row a read may break without a byte.
const maxBreaks = 4

type object struct {
	bucket *bucket
	name   string
	size   int64
	etag   string
}

func (o *object) Name() string    { return o.bucket.full(o.name) }
func (o *object) Base() string    { return store.Plain(path.Base(o.name)) }
func (o *object) Size() int64     { return o.size }
func (o *object) Version() string { return fmt.Sprintf("%d-%s", o.size, strings.Trim(o.etag, `"`)) }
func (o *object) Seekable() bool  { return true }

func (o *object) Open(ctx context.Context, offset int64) (io.ReadCloser, error) {
	return &span{ctx: ctx, of: o, at: offset, end: o.size}, nil
}

func (o *object) Random(ctx context.Context) (store.Random, error) {
	return &random{size: o.size, ahead: maxAhead, fetch: func(p []byte, offset int64) error {
		s := &span{ctx: ctx, of: o, at: offset, end: offset + int64(len(p))}
		defer s.Close()
		_, err := io.ReadFull(s, p)
		return err
	}}, nil
}

// A span reads some bytes of an object, and asks for the rest again when its connection breaks.
type span struct {
	ctx     context.Context
	of      *object
	at, end int64
	body    io.ReadCloser
}

func (s *span) Read(p []byte) (n int, err error) {
	if s.at >= s.end {
		return 0, io.EOF
	}
	for breaks := 0; n == 0 && len(p) > 0; {
		if s.body == nil {
			if err := s.request(); err != nil {
				return 0, err
			}
		}
		n, err = s.body.Read(p[:min(int64(len(p)), s.end-s.at)])
		if s.at += int64(n); err != nil {
			s.Close()
			if breaks++; n == 0 && breaks == maxBreaks {
				return 0, endpoint.Mark(errors.New(s.of.Name()+": the download keeps breaking: "+err.Error()), endpoint.ErrConnection)
			}
		}
	}
	return n, nil
}

func (s *span) request() error {
	o, b := s.of, s.of.bucket
	input := &s3.GetObjectInput{Bucket: &b.name, Key: b.key(o.name), Range: byteRange(s.at, s.end)}
	if o.etag != "" {
		input.IfMatch = &o.etag
	}
	got, err := b.client.GetObject(s.ctx, input)
	switch status(err) {
	case http.StatusPreconditionFailed, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable:
		return changed(o.Name())
	}
	if err != nil {
		return failure(s.ctx, o.Name(), err)
	}
	// A store may ignore either header.
	if etag := strings.Trim(aws.ToString(got.ETag), `"`); etag != "" && o.etag != "" && etag != strings.Trim(o.etag, `"`) {
		err = changed(o.Name())
	} else if s.at > 0 && !strings.HasPrefix(aws.ToString(got.ContentRange), fmt.Sprintf("bytes %d-", s.at)) {
		err = fmt.Errorf("%s: the server does not send ranges of bytes", o.Name())
	}
	if s.body = got.Body; err != nil {
		s.Close()
	}
	return err
}

func (s *span) Close() error {
	if s.body != nil {
		s.body.Close()
		s.body = nil
	}
	return nil
}
