package value

import (
	"encoding/hex"
	"errors"
)

var errNotUUID = errors.New("is not a UUID")

// AppendUUID appends the canonical text of 16 bytes.
func AppendUUID(dst, id []byte) []byte {
	dst = hex.AppendEncode(dst, id[:4])
	for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:16]} {
		dst = hex.AppendEncode(append(dst, '-'), group)
	}
	return dst
}

// ParseUUID reads 32 hexadecimal digits, with or without the usual dashes.
func ParseUUID(text []byte) (id [16]byte, err error) {
	var buffer [32]byte
	if len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		digits := buffer[:0]
		for _, group := range [...][]byte{text[:8], text[9:13], text[14:18], text[19:23], text[24:]} {
			digits = append(digits, group...)
		}
		text = digits
	}
	if len(text) != 32 {
		return id, errNotUUID
	}
	if _, err := hex.Decode(id[:], text); err != nil {
		return id, errNotUUID
	}
	return id, nil
}

func appendUUIDText(dst, text []byte) ([]byte, error) {
	id, err := ParseUUID(text)
	return AppendUUID(dst, id[:]), err
}
