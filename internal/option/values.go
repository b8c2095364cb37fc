package option

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/decantdb/decant/job"
)

// The errors of this file follow the option's name.

var errNegative = errors.New("must not be negative")

func takes(what, text string) error { return fmt.Errorf("takes %s, not %q", what, text) }

func only(set bool, text string) []string {
	if !set {
		return nil
	}
	return []string{text}
}

// word is a field of text, for which any of usual means the same as none.
func word[T any, S ~string](at func(*T) *S, usual ...S) field[T] {
	return field[T]{
		set: func(t *T, text string) error { *at(t) = S(text); return nil },
		get: func(t *T) []string { return only(*at(t) != "" && !slices.Contains(usual, *at(t)), string(*at(t))) },
	}
}

func list[T any](at func(*T) *[]string) field[T] {
	return field[T]{
		set: func(t *T, text string) error { *at(t) = append(*at(t), text); return nil },
		get: func(t *T) []string { return *at(t) },
	}
}

func toggle[T any](at func(*T) *bool) field[T] {
	return field[T]{
		set: func(t *T, text string) (err error) { *at(t), err = ParseSwitch(text); return err },
		get: func(t *T) []string { return only(*at(t), "true") },
	}
}

// ParseSwitch reads true or false, in any of their usual spellings.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "on", "1":
		return true, nil
	case "false", "f", "no", "off", "0":
		return false, nil
	}
	return false, takes("true or false", text)
}

func parseNumber(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, takes("a number", text)
	} else if n < 0 {
		return 0, errNegative
	}
	return n, nil
}

func parseSize(text string, least uint64) (int64, error) {
	n, err := humanize.ParseBytes(text)
	if err != nil || n < least || n > math.MaxInt64/2 {
		return 0, takes("a size such as 64MB", text)
	}
	return int64(n), nil
}

// sizeText spells a size exactly, in the biggest unit that divides it.
func sizeText(n int64) string {
	for _, unit := range []struct {
		bytes int64
		name  string
	}{{1 << 30, "GiB"}, {1e9, "GB"}, {1 << 20, "MiB"}, {1e6, "MB"}, {1 << 10, "KiB"}, {1e3, "kB"}} {
		if n%unit.bytes == 0 {
			return fmt.Sprint(n/unit.bytes, unit.name)
		}
	}
	return fmt.Sprint(n, "B")
}

func size[T any](least uint64, at func(*T) *int64) field[T] {
	return field[T]{
		set: func(t *T, text string) (err error) { *at(t), err = parseSize(text, least); return err },
		get: func(t *T) []string { return only(*at(t) != 0, sizeText(*at(t))) },
	}
}

// amount is a number of rows, or with a unit one of bytes. It may end in suffix.
func amount(suffix string, at func(*job.Copy) (rows, bytes *int64)) field[job.Copy] {
	return field[job.Copy]{
		set: func(j *job.Copy, text string) (err error) {
			rows, bytes := at(j)
			*rows, *bytes, err = parseAmount(strings.TrimSuffix(text, suffix))
			return err
		},
		get: func(j *job.Copy) []string {
			rows, bytes := at(j)
			if *rows != 0 {
				return []string{strconv.FormatInt(*rows, 10)}
			}
			return only(*bytes != 0, sizeText(*bytes))
		},
	}
}

func parseAmount(text string) (rows, bytes int64, err error) {
	if text == "" {
		return 0, 0, nil
	}
	number := strings.TrimSpace(strings.TrimSuffix(strings.ToLower(text), "rows"))
	if rows, err = strconv.ParseInt(number, 10, 64); err == nil && rows > 0 {
		return rows, 0, nil
	}
	if bytes, err = parseSize(text, 1); err != nil || !strings.ContainsAny(number, "bkmgt") || strings.Contains(text, ",") {
		return 0, 0, takes("a number of rows, such as 5000, or a size, such as 10MB", text)
	}
	return 0, bytes, nil
}
