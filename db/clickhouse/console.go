package clickhouse

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/db/kit/setting"
	dialect "github.com/decantdb/decant/dialect/clickhouse"
	"github.com/decantdb/decant/endpoint"
)

// A userSession is the Console. own is outside it, and so can stop its statement.
type userSession struct {
	*client
	own    *client
	notice func(string)
}

func openConsole(ctx context.Context, a endpoint.Address, options endpoint.ConsoleOptions) (endpoint.Console, error) {
	own, err := connect(ctx, a, setting.Console, options.ReadOnly)
	if err != nil {
		return nil, err
	}
	within, err := own.inSession(ctx)
	if err != nil {
		_ = own.Close()
		return nil, err
	}
	return &userSession{within, own, options.Notice}, nil
}

func (c *userSession) Lexis() endpoint.Lexis { return dialect.ScriptLexis }
func (c *userSession) InTransaction() bool   { return false }

func (c *userSession) Close() error {
	c.endSession(context.Background())
	return c.own.Close()
}

// consoleFormat has the server's own text for every type.
const consoleFormat = "TabSeparatedWithNamesAndTypes"

func (c *userSession) Run(ctx context.Context, command endpoint.Command) (endpoint.Answer, error) {
	readings := c.readings(command)
	r := request{sql: readings[0], id: "decant-" + rand.Text(), format: consoleFormat}
	var code string
	if statements := syntax.Split(r.sql); statements != nil {
		code = statements[0].Code
	}
	if console.Starts(code, "BEGIN", "START", "COMMIT", "ROLLBACK") {
		return nil, errNoTransactions
	}
	stop := context.AfterFunc(ctx, func() {
		patient, cancel := afterwards(ctx)
		defer cancel()
		_ = c.own.exec(patient, "KILL QUERY WHERE query_id = "+literal(r.id)) // the next statement waits for its end in any case
	})
	a, err := c.send(ctx, r)
	for _, r.sql = range readings[1:] {
		// The server finds these before it runs anything.
		if hasCode(err, codeTypeMismatch, codeIllegalType, codeNoCommonType) {
			a, err = c.send(ctx, r)
		}
	}
	if err != nil {
		stop()
		return nil, err
	}
	result := &result{answer: a, lines: bufio.NewReader(a), stop: stop, notice: c.notice, changed: endpoint.NoCount}
	if console.Starts(code, "INSERT") {
		result.changed = a.written()
	}
	if err := result.readHeader(c.dialect); err != nil {
		return nil, errors.Join(err, result.Close())
	}
	return result, nil
}

var (
	number       = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	condition    = regexp.MustCompile(`(?i)\b(WHERE|HAVING|ON)\b`)
	beforeNumber = regexp.MustCompile(`(?i)([-+*/%]|\b(LIMIT|OFFSET))\s*$`)
	afterNumber  = regexp.MustCompile(`^\s*([+*%]|-[^-]|/[^*/])`)
)

// readings returns the statement with its values as constants, first as it is most likely meant. An untyped value is a string, which the
// server reads as what it meets, unless it looks like a number and stands where only one can. Some strings it does not read so, and a
// fraction in a condition it would cut to the column's places: each further reading takes one such value, and the last all, the other way.
func (c *userSession) readings(command endpoint.Command) (list []string) {
	likely, other := make([]string, len(command.Values)), make([]string, len(command.Values))
	var inCondition bool
	for i, v := range command.Values {
		likely[i], other[i], inCondition = c.constant(v), c.constant(v), inCondition || condition.MatchString(command.Parts[i])
		text, untyped := v.(endpoint.Untyped)
		if !untyped || !number.MatchString(string(text)) {
			continue
		}
		other[i] = "(" + c.dialect.Spelling().Literal(catalog.Type{Kind: catalog.Decimal}, string(text)) + ")"
		if beforeNumber.MatchString(command.Parts[i]) || afterNumber.MatchString(command.Parts[i+1]) {
			likely[i] = other[i]
		} else if inCondition && strings.Contains(string(text), ".") {
			likely[i], other[i] = other[i], likely[i]
		}
	}
	add := func(constants []string) {
		var sql strings.Builder
		for i, constant := range constants {
			sql.WriteString(command.Parts[i] + constant)
		}
		if sql.WriteString(command.Parts[len(constants)]); !slices.Contains(list, sql.String()) {
			list = append(list, sql.String())
		}
	}
	add(likely)
	for i := range likely {
		if likely[i] != other[i] && inCondition {
			add(slices.Replace(slices.Clone(likely), i, i+1, other[i]))
		}
	}
	add(other)
	return list
}

func (c *userSession) constant(v any) string {
	switch v := v.(type) {
	case nil:
		return "NULL"
	case bool:
		return strconv.FormatBool(v)
	case int64:
		if v < 0 {
			return "(" + strconv.FormatInt(v, 10) + ")"
		}
		return strconv.FormatInt(v, 10)
	case float64:
		return "reinterpretAsFloat64(unhex('" + hex.EncodeToString(binary.LittleEndian.AppendUint64(nil, math.Float64bits(v))) + "'))"
	case []byte:
		return "unhex('" + hex.EncodeToString(v) + "')"
	case time.Time:
		return c.dialect.Spelling().Literal(catalog.Type{Kind: catalog.Instant}, v.Format(console.Clock))
	}
	return literal(fmt.Sprint(v))
}
