package sqlserver

import "strings"

// keeperBlock is how many bytes a keeper allocates at once.
const keeperBlock = 32 << 10

// A keeper makes lasting copies of cells for the driver. They share blocks, which go when the last copy in them has.
type keeper struct {
	text strings.Builder
	data []byte
}

func (k *keeper) string(cell []byte) string {
	if k.text.Cap()-k.text.Len() < len(cell) {
		k.text.Reset()
		k.text.Grow(max(len(cell), keeperBlock))
	}
	start := k.text.Len()
	k.text.Write(cell)
	return k.text.String()[start:]
}

// bytes never returns nil, which is NULL to the driver.
func (k *keeper) bytes(cell []byte) []byte {
	if k.data == nil || cap(k.data)-len(k.data) < len(cell) {
		k.data = make([]byte, 0, max(len(cell), keeperBlock))
	}
	start := len(k.data)
	k.data = append(k.data, cell...)
	return k.data[start:len(k.data):len(k.data)]
}
