package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/file/store"
)

// A bucket is the keys that have one prefix.
type bucket struct {
	client       *s3.Client
	name, prefix string
	encryption   types.ServerSideEncryption
	kmsKey       *string
}

func (b *bucket) String() string          { return b.full("") }
func (b *bucket) Close() error            { return nil }
func (b *bucket) full(name string) string { return "s3://" + b.name + "/" + b.prefix + name }
func (b *bucket) key(name string) *string { return aws.String(b.prefix + name) }

// check matters here too, as some stores and proxies resolve ".." in a key.
func (b *bucket) check(name string) error {
	if err := store.CheckName(name); err != nil {
		return fmt.Errorf("%s: %w", b, err)
	}
	return nil
}

func (b *bucket) Objects(ctx context.Context, prefix string, deep bool) (map[string]store.Object, error) {
	input := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: b.key(prefix)}
	if !deep {
		input.Delimiter = aws.String("/")
	}
	objects := map[string]store.Object{}
	for pages := s3.NewListObjectsV2Paginator(b.client, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, failure(ctx, b.full(prefix), err)
		}
		for _, o := range page.Contents {
			// Consoles make empty objects that stand for folders.
			if name, ok := strings.CutPrefix(aws.ToString(o.Key), b.prefix); ok && name != "" && !strings.HasSuffix(name, "/") {
				objects[name] = &object{b, name, aws.ToInt64(o.Size), aws.ToString(o.ETag)}
			}
		}
	}
	return objects, nil
}

func (b *bucket) List(ctx context.Context, under string) ([]string, error) {
	if under != "" {
		under = strings.TrimSuffix(under, "/")
		if err := b.check(under); err != nil {
			return nil, err
		}
		under += "/"
	}
	objects, err := b.Objects(ctx, under, true)
	return slices.Sorted(maps.Keys(objects)), err
}

func (b *bucket) Find(ctx context.Context, name string) (store.Object, error) {
	o, err := b.head(ctx, name)
	if err != nil {
		return nil, err
	}
	return o, nil
}

func (b *bucket) head(ctx context.Context, name string) (*object, error) {
	if err := b.check(name); err != nil {
		return nil, err
	}
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: b.key(name)})
	if err != nil {
		return nil, failure(ctx, b.full(name), err)
	}
	return &object{b, name, aws.ToInt64(head.ContentLength), aws.ToString(head.ETag)}, nil
}

// free fails if a name is taken. It comes before each conditional write, as some stores ignore the condition.
func (b *bucket) free(ctx context.Context, name string) error {
	switch _, err := b.head(ctx, name); {
	case err == nil:
		return fmt.Errorf("%s: %w", b.full(name), errExists)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return nil
}

// publish runs a write with the value of If-None-Match, and again without if the store refuses that header.
func (b *bucket) publish(ctx context.Context, name string, overwrite bool, write func(ifNoneMatch *string) error) error {
	if !overwrite {
		if err := write(aws.String("*")); status(err) != http.StatusNotImplemented {
			return failure(ctx, b.full(name), err)
		}
		if err := b.free(ctx, name); err != nil {
			return err
		}
	}
	return failure(ctx, b.full(name), write(nil))
}

// Remove deletes one key a request, as stores disagree on the checksum of a request for many.
func (b *bucket) Remove(ctx context.Context, names ...string) error {
	var group errgroup.Group
	group.SetLimit(8)
	for _, name := range names {
		group.Go(func() error {
			if err := b.check(name); err != nil {
				return err
			}
			_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: b.key(name)})
			if status(err) == http.StatusNotFound {
				return nil
			}
			return failure(ctx, b.full(name), err)
		})
	}
	return group.Wait()
}
