package store

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// A Partition is a folder such as year=2025. Hive, Spark and DuckDB keep a column there, and not in the files below it.
type Partition struct {
	Column, Value string
	Null          bool
}

func partitionOf(folder string) (_ Partition, ok bool) {
	unescape := func(s string) string {
		if plain, err := url.PathUnescape(s); err == nil {
			return plain
		}
		return s
	}
	column, value, ok := strings.Cut(folder, "=")
	return Partition{unescape(column), unescape(value), value == "__HIVE_DEFAULT_PARTITION__"}, ok && column != "" && !strings.HasPrefix(column, ".")
}

// partitionsOf returns those among the last few folders of a file's name.
func partitionsOf(name string, depth int) (found []Partition) {
	folders := strings.Split(filepath.ToSlash(name), "/")
	folders = folders[:len(folders)-1]
	for _, folder := range folders[max(len(folders)-depth, 0):] {
		if p, ok := partitionOf(folder); ok {
			found = append(found, p)
		}
	}
	return found
}

// listFolder returns the names of the entries in a local folder, and of those in its partitions at any depth.
func listFolder(folder string) (direct, below []string, _ error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, nil, failure(folder, err)
	}
	for _, e := range entries {
		name := filepath.Join(folder, e.Name())
		if _, ok := partitionOf(e.Name()); ok {
			if info, err := os.Stat(name); err == nil && info.IsDir() {
				near, far, err := listFolder(name)
				if err != nil {
					return nil, nil, err
				}
				below = append(append(below, near...), far...)
				continue
			}
		}
		if !aside(e.Name()) {
			direct = append(direct, name)
		}
	}
	return direct, below, nil
}

// inPartitions reports whether a name with slashes is that of a data file with only partitions above it.
func inPartitions(name string) bool {
	depth := strings.Count(name, "/")
	return depth > 0 && len(partitionsOf(name, depth)) == depth && !aside(name[strings.LastIndexByte(name, '/')+1:])
}
