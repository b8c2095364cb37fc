package store

import (
	"fmt"
	"path"
	"strings"

	"github.com/decantdb/decant/job"
)

// foreignPackings names, by extension, the compressions that decant does not take around a file.
var foreignPackings = map[string]string{bzip2Ext: "bzip2", xzExt: "xz", ".lzma": "lzma", ".lz4": "lz4", ".br": "brotli", ".7z": "7z", ".rar": "rar"}

// CheckPacking refuses the name of a file that is compressed in a way that decant does not know.
func CheckPacking(name string) error {
	if kind := foreignPackings[strings.ToLower(path.Ext(name))]; kind != "" {
		return job.Usagef("%s: decant neither reads nor writes %s files: unpack a source first, and name a target .gz, .zst or .zip", name, kind)
	}
	return nil
}

// MagicSize is how many of a file's first bytes Misnamed needs.
const MagicSize = 10

// packingOf returns the extension of the compression that a file's first bytes show, or "".
func packingOf(start []byte) string {
	switch text := string(start); {
	case strings.HasPrefix(text, gzipMagic):
		return gzipExt
	case strings.HasPrefix(text, "\x28\xb5\x2f\xfd"), strings.HasPrefix(text, "\x50\x2a\x4d\x18"): // pzstd starts with a frame to skip
		return zstdExt
	case strings.HasPrefix(text, zipMagic):
		return zipExt
	case strings.HasPrefix(text, "\xfd7zXZ\x00"):
		return xzExt
	case strings.HasPrefix(text, "BZh") && strings.HasPrefix(text[min(4, len(text)):], "1AY&SY"):
		return bzip2Ext
	}
	return ""
}

// Misnamed says how a file that starts so is compressed, and how to mend its name. It is nil if the file is not.
func Misnamed(start []byte) error {
	switch ext := packingOf(start); ext {
	case "":
		return nil
	case gzipExt, zstdExt:
		return fmt.Errorf("it is compressed with %s, which its name does not say: rename it to end in %s", map[string]string{gzipExt: "gzip", zstdExt: "zstd"}[ext], ext)
	case zipExt:
		return fmt.Errorf("it is a zip archive or a workbook, which its name does not say: rename it to end in %s or .xlsx", ext)
	default:
		return fmt.Errorf("it is compressed with %s, which decant does not read: unpack it first", foreignPackings[ext])
	}
}
