package sqlite

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// The layout of a table's B-tree is that of https://sqlite.org/fileformat2.html.
const (
	interiorPage, leafPage     = 5, 13
	interiorHeader, leafHeader = 12, 8
	// spillMargin is what a record leaves free of its page. A longer one goes on in other pages.
	spillMargin = 35
	// maxDepth is SQLite's own limit.
	maxDepth = 20
)

var be = binary.BigEndian

// A pageFile is a database file that does not change while it is read.
type pageFile struct {
	io.ReaderAt
	// usable is the size of a page without the bytes that extensions reserve.
	pageSize, usable int
}

// A cursor walks the rows of a table by rising rowid. It checks each against the keys
// of the pages above, so that even a damaged file cannot hide a row between two chunks.
type cursor struct {
	file pageFile
	// path leads from the root to the current leaf. Its spare capacity keeps the buffers.
	path []node
	// from is the least rowid that is wanted. last is the greatest key that has been passed, if passed.
	from, last int64
	passed     bool
}

// A node is a page on the path.
type node struct {
	number uint32
	page   []byte
	// next is the first of the cells that is still to come. In an interior page, the rightmost child counts as one more.
	cells, next int
	// most is the greatest rowid that the pages above allow.
	most int64
}

func newCursor(file pageFile, root uint32, from int64) (*cursor, error) {
	c := &cursor{file: file, from: from, path: make([]node, 0, maxDepth)}
	return c, c.descend(root, math.MaxInt64)
}

func errPage(number uint32) error {
	return fmt.Errorf("database disk image is malformed, at page %d", number)
}

func (c *cursor) descend(number uint32, most int64) error {
	depth := len(c.path)
	if depth == maxDepth || number < 2 {
		return errPage(number)
	}
	c.path = c.path[:depth+1]
	page := c.path[depth].page
	if page == nil {
		page = make([]byte, c.file.pageSize)
	}
	if n, err := c.file.ReadAt(page[:c.file.pageSize], int64(number-1)*int64(c.file.pageSize)); errors.Is(err, io.EOF) && n < c.file.pageSize {
		return errPage(number)
	} else if n < c.file.pageSize {
		return fmt.Errorf("read page %d: %w", number, explain(err))
	}
	n := node{number: number, page: page[:c.file.usable], cells: int(be.Uint16(page[3:])), most: most}
	c.path[depth] = n
	// Only a table without rows has a page without cells.
	if page[0] != leafPage && page[0] != interiorPage || n.header()+2*n.cells > len(n.page) || n.cells == 0 && (depth > 0 || page[0] != leafPage) {
		return errPage(number)
	}
	return nil
}

func (n *node) header() int {
	if n.page[0] == leafPage {
		return leafHeader
	}
	return interiorHeader
}

// take returns the page from the next cell on, or nothing if that lies outside it.
func (n *node) take() []byte {
	pointers := n.header()
	at := int(be.Uint16(n.page[pointers+2*n.next:]))
	if n.next++; at < pointers+2*n.cells || at > len(n.page) {
		return nil
	}
	return n.page[at:]
}

// next returns a row, or io.EOF. Its record is nil unless all of it is in the page, and is valid until the next call.
func (c *cursor) next() (rowid int64, record []byte, err error) {
	for len(c.path) > 0 && err == nil {
		switch n := &c.path[len(c.path)-1]; {
		case n.next < n.cells && n.page[0] == leafPage:
			if rowid, record, err = c.row(n); err == nil && rowid >= c.from {
				return rowid, record, nil
			}
		case n.next < n.cells:
			err = c.child(n)
		case n.next == n.cells && n.page[0] == interiorPage:
			n.next++
			err = c.descend(be.Uint32(n.page[leafHeader:]), n.most)
		default:
			c.path, c.last, c.passed = c.path[:len(c.path)-1], n.most, true
		}
	}
	if err == nil {
		err = io.EOF
	}
	return 0, nil, err
}

// child goes down from the next cell of an interior page, unless all its rows come before those that are wanted.
func (c *cursor) child(n *node) error {
	cell := n.take()
	key, rest := varint(cell[min(4, len(cell)):])
	switch {
	case rest == nil || !c.inOrder(n, key):
		return errPage(n.number)
	case key < c.from:
		c.last, c.passed = key, true
		return nil
	}
	return c.descend(be.Uint32(cell), key)
}

func (c *cursor) row(n *node) (rowid int64, record []byte, _ error) {
	size, rest := varint(n.take())
	if rowid, rest = varint(rest); rest == nil || !c.inOrder(n, rowid) {
		return 0, nil, errPage(n.number)
	}
	if c.last, c.passed = rowid, true; uint64(size) <= uint64(min(len(rest), c.file.usable-spillMargin)) {
		record = rest[:size]
	}
	return rowid, record, nil
}

func (c *cursor) inOrder(n *node, key int64) bool {
	return key <= n.most && (key > c.last || !c.passed)
}

// estimateRows follows evenly spread paths, and takes all pages of a level to be like those that it meets.
func estimateRows(file pageFile, root uint32) (int64, error) {
	const paths = 32
	c, err := newCursor(file, root, 0)
	var sum float64
	for i := 0; i < paths && err == nil; i++ {
		c.path = c.path[:1]
		pages, at := 1.0, (float64(i)+0.5)/paths
		for n := &c.path[0]; err == nil; n = &c.path[len(c.path)-1] {
			if n.page[0] == leafPage {
				sum += pages * float64(n.cells)
				break
			}
			children := float64(n.cells + 1)
			pages, n.next, at = pages*children, int(at*children), math.Mod(at*children, 1)
			cell := n.page[leafHeader:]
			if n.next < n.cells {
				cell = n.take()
			}
			if len(cell) < 4 {
				return 0, errPage(n.number)
			}
			err = c.descend(be.Uint32(cell), 0)
		}
	}
	return int64(sum / paths), err
}

// varint reads a number of up to nine bytes. rest is nil if data ends before it does.
func varint(data []byte) (v int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return v<<8 | int64(b), data[9:]
		}
		if v = v<<7 | int64(b&0x7f); b < 0x80 {
			return v, data[i+1:]
		}
	}
	return 0, nil
}
