package s3

import (
	"io"
	"io/fs"
	"slices"
	"sync"
)

const (
	minAhead, maxAhead = 32 << 10, 1 << 20
	// maxKept bounds the bytes that one random holds.
	maxKept = 8 << 20
)

// random reads ahead of small reads, since a request costs more than its bytes do. A Parquet
// reader goes through all its columns at once: the more of them there are, the less is read ahead for each.
type random struct {
	size  int64
	fetch func(p []byte, offset int64) error

	mu sync.Mutex
	// windows has the one that was used last at its end.
	windows     []*window
	kept, ahead int
}

type window struct {
	start int64
	data  []byte
	used  int
}

func (r *random) Size() int64  { return r.size }
func (r *random) Close() error { return nil }

func (r *random) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	if left := max(r.size-offset, 0); int64(len(p)) > left {
		p, err = p[:left], io.EOF
	}
	for n < len(p) {
		at := offset + int64(n)
		copied, ahead := r.recall(p[n:], at)
		if n += copied; copied > 0 {
			continue
		}
		if len(p)-n >= ahead {
			if err := r.fetch(p[n:], at); err != nil {
				return n, err
			}
			return len(p), err
		}
		// A read near the end takes in what comes before it, where a footer or an archive's directory lies.
		w := &window{start: max(min(at, r.size-int64(ahead)), 0), data: make([]byte, min(int64(ahead), r.size))}
		if err := r.fetch(w.data, w.start); err != nil {
			return n, err
		}
		w.used = copy(p[n:], w.data[at-w.start:])
		n += w.used
		r.keep(w)
	}
	return n, err
}

func (r *random) recall(p []byte, at int64) (n, ahead int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, w := range slices.Backward(r.windows) {
		if at >= w.start && at < w.start+int64(len(w.data)) {
			n = copy(p, w.data[at-w.start:])
			w.used += n
			r.windows = append(slices.Delete(r.windows, i, i+1), w)
			break
		}
	}
	return n, r.ahead
}

func (r *random) keep(w *window) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.windows, r.kept = append(r.windows, w), r.kept+len(w.data)
	for r.kept > maxKept {
		old := r.windows[0]
		r.windows, r.kept = slices.Delete(r.windows, 0, 1), r.kept-len(old.data)
		if old.used < len(old.data)/2 {
			r.ahead = min(r.ahead, max(len(old.data)/2, minAhead))
		}
	}
}
