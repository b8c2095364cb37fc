package sqlserver

import (
	"bytes"
	"time"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlserver"
	"github.com/decantdb/decant/value"
)

// An encoder returns a cell that is not NULL as the one Go type that the driver's bulk copy sends
// unchanged to its column. Others it would scale, wrap or recode wrongly. Bytes are valid until the next call.
type encoder func(c *batch.Column, row int) (any, error)

// plainly makes an encoder that cannot fail.
func plainly[T any](get func(c *batch.Column, row int) T) encoder {
	return func(c *batch.Column, row int) (any, error) { return get(c, row), nil }
}

// recoded makes an encoder of bytes, which are never nil: that is NULL to the driver.
func recoded(recode func(dst, cell []byte) []byte) encoder {
	scratch := []byte{}
	return plainly(func(c *batch.Column, row int) []byte {
		scratch = recode(scratch[:0], c.Bytes(row))
		return scratch
	})
}

// encoderOf returns nil for values that bulk copy cannot take.
func encoderOf(column *catalog.Column, given catalog.Type) encoder {
	switch t, base := column.Type, sqlserver.Base(column.Type); {
	case given.Kind == catalog.Bytes:
		return plainly(func(c *batch.Column, row int) []byte { return present(c.Bytes(row)) })
	case sqlserver.IsUTF16(t):
		return recoded(sqlserver.AppendUTF16)
	case base == "xml":
		return recoded(func(dst, cell []byte) []byte { return sqlserver.AppendUTF16(dst, sqlserver.Undeclared(cell)) })
	case sqlserver.IsPaged(t):
		page := sqlserver.CodePageOf(column)
		return recoded(func(dst, cell []byte) []byte {
			dst, _ = page.AppendStored(dst, cell) // the Vetter has tried it
			return dst
		})
	case t.Offsets && given.Kind == catalog.Text:
		return func(c *batch.Column, row int) (any, error) { return time.Parse(withOffset, string(c.Bytes(row))) }
	}
	switch given.Kind {
	case catalog.Bool:
		return plainly((*batch.Column).Bool)
	case catalog.Int:
		return plainly((*batch.Column).Int64)
	case catalog.Float:
		return plainly((*batch.Column).Float)
	case catalog.Decimal:
		var kept keeper
		return plainly(func(c *batch.Column, row int) string { return kept.string(withoutZeros(c.Bytes(row))) })
	case catalog.UUID:
		var id [16]byte
		return func(c *batch.Column, row int) (_ any, err error) {
			id, err = value.ParseUUID(c.Bytes(row))
			return swapGUID(id[:]), err
		}
	case catalog.Date:
		return plainly(func(c *batch.Column, row int) time.Time { return time.UnixMicro(int64(c.Int32(row)) * value.Day).UTC() })
	case catalog.Time, catalog.Timestamp, catalog.Instant:
		return encodeTime
	default:
		return nil
	}
}

func present(cell []byte) []byte {
	if cell == nil {
		return []byte{}
	}
	return cell
}

// withoutZeros cuts the zeros that end a fraction, as the driver refuses more places than the column has.
func withoutZeros(number []byte) []byte {
	if bytes.IndexByte(number, '.') < 0 {
		return number
	}
	return bytes.TrimSuffix(value.TrimZeros(number), []byte("."))
}

func encodeTime(c *batch.Column, row int) (any, error) {
	text, fine := c.Flaw(row)
	if !fine {
		return time.UnixMicro(c.Int64(row)).UTC(), nil
	}
	micros, nanos, err := value.ParseFine(c.Type.Kind, []byte(text))
	return time.UnixMicro(micros).Add(time.Duration(nanos)).UTC(), err
}
