package mysql

import (
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// Collation describes a collation by its name.
func Collation(name string) catalog.Collation {
	if name == "" || name == "binary" {
		return catalog.Collation{}
	}
	c := catalog.Collation{Native: name, Pad: !strings.Contains(name, "_0900_") && !strings.Contains(name, "_nopad_")}
	c.Charset, _, _ = strings.Cut(name, "_")
	switch {
	case strings.HasSuffix(name, "_as_ci"):
		c.Fold = catalog.FoldCase
	case strings.HasSuffix(name, "_ci"), strings.HasSuffix(name, "_ai_cs"), strings.HasSuffix(name, "_w2"):
		c.Fold = catalog.FoldAccents
	}
	return c
}

// IsUTF8 reports whether text in a character set is stored as UTF-8.
func IsUTF8(charset string) bool { return strings.HasPrefix(charset, "utf8") }

// collation returns the utf8mb4 collation that comes closest to folding just so much.
func (d *Dialect) collation(fold catalog.Fold) catalog.Collation {
	suffix := map[catalog.Fold]string{catalog.FoldASCII: "as_ci", catalog.FoldCase: "as_ci", catalog.FoldAccents: "ai_ci"}[fold]
	switch {
	case suffix != "" && d.has(unicode9):
		return Collation("utf8mb4_0900_" + suffix)
	case suffix != "" && d.has(unicode14):
		return Collation("utf8mb4_uca1400_nopad_" + suffix)
	case fold == catalog.FoldAccents:
		return Collation("utf8mb4_unicode_ci")
	case d.has(unicode9):
		return Collation("utf8mb4_0900_bin")
	case d.has(noPad):
		return Collation("utf8mb4_nopad_bin")
	default:
		return Collation("utf8mb4_bin")
	}
}

// likeCollation returns a collation of a like engine as this one knows it, or the nearest.
func (d *Dialect) likeCollation(c catalog.Collation) catalog.Collation {
	switch name := c.Native; {
	case strings.Contains(name, "_0900_") && !d.has(unicode9),
		strings.Contains(name, "_uca1400_") && !d.has(unicode14),
		strings.Contains(name, "_nopad_") && !d.has(noPad),
		strings.HasSuffix(name, "_w2") && !d.maria(),
		c.Charset == "gb18030" && d.maria():
		return d.collation(c.Fold)
	case c.Charset == "utf8mb3" && !d.has(utf8mb3Names):
		return Collation("utf8" + strings.TrimPrefix(name, "utf8mb3"))
	}
	return c
}

// collate gives a mapped column its collation.
func (d *Dialect) collate(m *endpoint.Mapping, request endpoint.ColumnRequest) {
	from := request.Column.Collation
	switch native := strings.ToLower(m.Type.Native); {
	case m.Type.Kind == catalog.UUID && native != "uuid":
		m.Collation = Collation("ascii_general_ci")
	case !m.Type.Textual() && !strings.HasSuffix(native, "text"), strings.Contains(native, "collate"), strings.Contains(native, "character set"):
	case request.From.Family == MySQL && from.Native != "":
		m.Collation = d.likeCollation(from)
		if m.Collation.Native != from.Native && m.Collation.Charset != "utf8" && m.Note == "" {
			m.Note = "the collation " + from.Native + " becomes " + m.Collation.Native + ", the nearest that the target has"
		}
	case request.Insensitive:
		m.Collation = d.collation(from.Fold)
	default:
		m.Collation = d.collation(catalog.FoldNone)
	}
}
