// Package testbucket gives each test a place of its own on an S3 server. It is apart from testdb so that other tests need not link the AWS SDK.
package testbucket

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/decantdb/decant/internal/testdb"
)

const variable = "DECANT_TEST_S3"

// A Bucket is a prefix of keys on the S3 server that lives as long as one test.
type Bucket struct {
	// Endpoint is the server's URL. Prefix ends in a slash.
	Endpoint, Name, Prefix string
	Client                 *s3.Client
}

// The whole process gets the test server's login and no other, so that no test can reach
// AWS or a metadata service. That is done before any test runs, as parallel tests cannot set variables.
func init() {
	server, err := url.Parse(os.Getenv(variable))
	if err != nil || server.Host == "" {
		return
	}
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name)
		}
	}
	secret, _ := server.User.Password()
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": server.User.Username(), "AWS_SECRET_ACCESS_KEY": secret, "AWS_ENDPOINT_URL": server.Scheme + "://" + server.Host,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		_ = os.Setenv(name, value)
	}
}

// New returns a prefix without keys, and removes them when the test ends. Without a server it does as testdb.New does.
func New(t testing.TB) *Bucket {
	t.Helper()
	server, err := url.Parse(testdb.Require(t, "S3", variable))
	if err != nil || server.Host == "" || server.User == nil || len(server.Path) < 2 {
		t.Fatalf("%s is not http://KEY:SECRET@HOST:PORT/BUCKET", variable)
	}
	secret, _ := server.User.Password()
	b := &Bucket{Endpoint: server.Scheme + "://" + server.Host, Name: strings.Trim(server.Path, "/"), Prefix: strings.ToLower(rand.Text()[:12]) + "/"}
	b.Client = s3.New(s3.Options{
		BaseEndpoint: &b.Endpoint, Region: "us-east-1", UsePathStyle: true,
		Credentials: credentials.NewStaticCredentialsProvider(server.User.Username(), secret, ""),
	})
	_, err = b.Client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &b.Name})
	if err != nil && !errors.As(err, new(*types.BucketAlreadyOwnedByYou)) && !errors.As(err, new(*types.BucketAlreadyExists)) {
		t.Fatalf("create a bucket on %s: %v", variable, err)
	}
	t.Cleanup(func() {
		for _, name := range b.Names(t) {
			if _, err := b.Client.DeleteObject(context.Background(), &s3.DeleteObjectInput{Bucket: &b.Name, Key: aws.String(b.Prefix + name)}); err != nil {
				t.Errorf("delete %s: %v", name, err)
			}
		}
	})
	return b
}

// URL returns the address of a name below the prefix, as decant takes it.
func (b *Bucket) URL(name string) string {
	return "s3://" + b.Name + "/" + b.Prefix + name + "?endpoint=" + b.Endpoint + "&region=us-east-1&use_path_style=true"
}

// Put stores a file.
func (b *Bucket) Put(t testing.TB, name, content string) {
	t.Helper()
	if _, err := b.Client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &b.Name, Key: aws.String(b.Prefix + name), Body: strings.NewReader(content)}); err != nil {
		t.Fatalf("put %s: %v", name, err)
	}
}

// Names lists the files.
func (b *Bucket) Names(t testing.TB) (names []string) {
	t.Helper()
	for pages := s3.NewListObjectsV2Paginator(b.Client, &s3.ListObjectsV2Input{Bucket: &b.Name, Prefix: &b.Prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(context.Background())
		if err != nil {
			t.Fatalf("list %s: %v", b.Prefix, err)
		}
		for _, o := range page.Contents {
			names = append(names, strings.TrimPrefix(*o.Key, b.Prefix))
		}
	}
	return names
}
