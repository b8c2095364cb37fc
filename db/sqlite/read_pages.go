package sqlite

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strconv"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
)

// A layout says where the rows of a table are, and its columns within them.
type layout struct {
	root  uint32
	rowid string
	// places has the columns that are stored, by name.
	places map[string]place
}

type place struct {
	position int
	// isRowid marks an INTEGER PRIMARY KEY, whose own place holds NULL.
	isRowid, floats bool
}

// layoutsOf returns those of the tables that have a rowid, by name.
func layoutsOf(described *catalog.Catalog, roots map[string]uint32) map[string]*layout {
	all := map[string]*layout{}
	for _, t := range described.Tables {
		l := &layout{root: roots[t.Name.Name], rowid: rowidOf(t), places: map[string]place{}}
		for _, column := range t.Columns {
			if !column.Virtual {
				l.places[column.Name] = place{len(l.places), column.Identity != nil, sqlite.AffinityOf(column.Type.Native) == sqlite.AffinityReal}
			}
		}
		if l.root != 0 && l.rowid != "" {
			all[t.Name.Name] = l
		}
	}
	return all
}

// pageFile returns the connection's own handle of its file, if that holds the snapshot as UTF-8 and cannot change.
// A reader's lock keeps writers out of a file with a rollback journal. With a write-ahead log that is still empty,
// it keeps checkpoints from copying anything into the file.
func (c *conn) pageFile() (_ pageFile, ok bool) {
	const utf8 = 1
	log, err := os.Stat(c.db.Filename("main").WAL())
	if c.db.TxnState("main") != sqlite3.TXN_READ || !errors.Is(err, fs.ErrNotExist) && (err != nil || log.Size() > 0) {
		return pageFile{}, false
	}
	handle, err := c.db.FileControl("main", sqlite3.FCNTL_FILE_POINTER)
	file, ok := handle.(io.ReaderAt)
	if err != nil || !ok {
		return pageFile{}, false
	}
	var header [100]byte
	_, err = file.ReadAt(header[:], 0)
	// The bytes are swapped, as 1 stands for 65,536.
	size := int(header[16])<<8 | int(header[17])<<16
	// Versions 1 and 2 have a journal and a log. The log of a file that was moved or deleted cannot be found.
	sure := header[19] == 1 || log != nil
	return pageFile{file, size, size - int(header[20])}, err == nil && sure && be.Uint32(header[56:]) == utf8
}

// A pageScan takes rows straight from a table's pages, several times as fast as SQLite hands them out.
// It asks SQLite for each row that is not plain: a long one, a damaged one, or one that is older than a column.
type pageScan struct {
	*cursor
	// to is the first rowid that is not wanted, if bounded.
	to      int64
	bounded bool
	places  []place
	values  []stored
	// defaults holds what SQLite has given for a column that a row lacks, as a cell, or empty for NULL.
	defaults [][]byte
}

// newPageScan returns nil if SQLite must read all the rows. Otherwise request is changed to ask for one row by its rowid.
func (s *snapshot) newPageScan(c *conn, request *endpoint.ReadRequest) (_ *pageScan, err error) {
	l, chunk := s.layouts[request.Table.Name.Name], request.Chunk
	if l == nil || request.Table.Excerpt != nil || chunk.Where != "" || chunk.By != "" && chunk.By != l.rowid {
		return nil, nil
	}
	scan := &pageScan{bounded: chunk.To != "", defaults: make([][]byte, len(request.Fields))}
	for _, f := range request.Fields {
		p, ok := l.places[f.Name]
		if !ok {
			return nil, nil
		}
		scan.places = append(scan.places, p)
	}
	from, okFrom := parseBound(chunk.From)
	to, okTo := parseBound(chunk.To)
	file, ok := c.pageFile()
	if scan.to = to; !ok || !okFrom || !okTo {
		return nil, nil
	}
	request.Chunk = endpoint.Chunk{Where: l.rowid + " = ?"}
	scan.cursor, err = newCursor(file, l.root, from)
	return scan, err
}

func parseBound(sql string) (_ int64, ok bool) {
	if sql == "" {
		return math.MinInt64, true
	}
	n, err := strconv.ParseInt(sql, 10, 64)
	return n, err == nil
}

// fillFromPages is fill for a reader with a pageScan.
func (r *reader) fillFromPages() error {
	for s := r.pages; !r.batch.Full(); {
		rowid, record, err := s.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if r.ended = err != nil || s.bounded && rowid >= s.to; r.ended {
			return nil
		}
		var sound bool
		if s.values, sound = splitRecord(s.values[:0], record); sound && s.knowsDefaults() {
			r.batch.EndRow(s.appendRow(r.batch.Columns, rowid, record))
			continue
		}
		if err := r.lookUp(rowid); err != nil {
			return err
		}
		if sound {
			s.learnDefaults(r.batch)
		}
	}
	return nil
}

func (s *pageScan) appendRow(columns []*batch.Column, rowid int64, record []byte) (size int) {
	for i, c := range columns {
		switch p := s.places[i]; {
		case p.isRowid:
			c.AppendIntCell(rowid)
			size += numberSize
		case p.position < len(s.values):
			v := s.values[p.position]
			size += appendStored(c, v.serial, record[v.from:v.to], p.floats)
		case len(s.defaults[i]) == 0:
			c.AppendNull()
		default:
			c.AppendBytes(s.defaults[i])
			size += len(batch.Cell(s.defaults[i]).Bytes())
		}
	}
	return size
}

func (s *pageScan) knowsDefaults() bool {
	for i, p := range s.places {
		if p.position >= len(s.values) && s.defaults[i] == nil {
			return false
		}
	}
	return true
}

// learnDefaults takes them from the last row of b.
func (s *pageScan) learnDefaults(b *batch.Batch) {
	for i, p := range s.places {
		if p.position >= len(s.values) {
			s.defaults[i] = append([]byte{}, b.Columns[i].Bytes(b.Len()-1)...)
		}
	}
}

// lookUp has SQLite append one row.
func (r *reader) lookUp(rowid int64) error {
	if err := errors.Join(r.statement.Reset(), r.statement.BindInt64(1, rowid)); err != nil {
		return r.conn.explain(err)
	}
	found, err := r.step()
	if !found && err == nil {
		return fmt.Errorf("database disk image is malformed, at rowid %d", rowid)
	}
	return err
}
