package ledger

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	stream "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/plan"
)

// Version is that of the format: of the header, of the entries, and of the plan's JSON.
const Version = 1

// A Header says what a run set out to do. It never changes, and holds no password.
type Header struct {
	Version int `json:"version"`
	// Run is a random name that tells it from all others.
	Run     string    `json:"run"`
	Started time.Time `json:"started"`
	Job     Job       `json:"job"`
	// Rejecting means that the plan is one that can set bad rows aside.
	Rejecting bool `json:"rejecting,omitempty"`
	// Shape is a digest of the source's tables and columns.
	Shape string `json:"shape"`
	// Ties is a digest of what the plan keeps of the tables that it replaces, and of what depends on them.
	Ties string `json:"ties,omitempty"`
	// Probes are the scans on which the plan rests.
	Probes []Probe    `json:"probes,omitempty"`
	Plan   *plan.Plan `json:"plan"`
}

// A Job tells one job from another.
type Job struct {
	// Address and Identity say where the source is, and Database what it is called there.
	Address  string   `json:"address"`
	Identity []string `json:"identity,omitempty"`
	Database string   `json:"database"`
	// Flags are those that shape a plan, with their values.
	Flags map[string]string `json:"flags"`
}

// Differences says what another job had in place of this one's flags.
func (j *Job) Differences(other *Job) (list []string) {
	for _, flag := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(j.Flags)), maps.Keys(other.Flags))))) {
		switch had := other.Flags[flag]; had {
		case j.Flags[flag]:
		case "":
			list = append(list, "no "+flag)
		default:
			list = append(list, flag+" "+had)
		}
	}
	return list
}

// A Probe is a question of the planner, and a digest of what mattered in its answer.
type Probe struct {
	plan.Question
	Answer string `json:"answer"`
}

// Digest returns a short name for some plain data.
func Digest(v any) string { return digest(encode(v)) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Claims reports whether the run writes to one of some tables.
func (h *Header) Claims(wanted func(catalog.Name) bool) bool {
	for _, t := range h.Plan.Tables {
		if wanted(t.Target) {
			return true
		}
	}
	return false
}

// Pack returns the header as a ledger stores it.
func (h *Header) Pack() []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	// The JSON of thousands of tables is better not held in one piece.
	if err := errors.Join(stream.MarshalWrite(w, h, jsonv1.DefaultOptionsV1()), w.Close()); err != nil {
		panic(err) // it is plain data, and a buffer takes all
	}
	return packed.Bytes()
}

func (h *Header) unpack(packed []byte) error {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	return json.NewDecoder(r).Decode(h)
}
