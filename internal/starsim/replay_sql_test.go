package starsim_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
)

type answer struct {
	Columns []string
	Types   []string
	Rows    [][]any
	Error   []any
}

type connectOptions struct {
	Password   *string
	DB, Params string
}

type handshake struct {
	Protocol, Charset, Status     int
	Version, Capabilities, Plugin string
}

func (p *replay) handshake(r record) error {
	conn, err := net.Dial("tcp", p.QueryAddr())
	must(p.t, err)
	defer conn.Close()
	raw := make([]byte, 256)
	n, err := conn.Read(raw)
	must(p.t, err)
	version, rest, _ := bytes.Cut(raw[5:n], []byte{0})
	word := func(at int) int { return int(binary.LittleEndian.Uint16(rest[at:])) }
	got := handshake{int(raw[4]), int(rest[15]), word(16), string(version), fmt.Sprintf("%#x", word(13)|word(18)<<16), string(rest[44 : len(rest)-1])}
	return differ(fmt.Sprint(got), fmt.Sprint(*r.Handshake))
}

func differ(got, want string) error {
	if got != want {
		return fmt.Errorf("\n got %.280s\nwant %.280s", got, want)
	}
	return nil
}

func (p *replay) connect(r record) error {
	r.Password = r.Connect.Password
	conn, err := p.open(*r.User, p.password(r), r.Connect.DB+"?"+r.Connect.Params).Conn(context.Background())
	if err == nil {
		p.t.Cleanup(func() { conn.Close() })
		p.conns[r.Conn] = conn
	}
	if r.DriverError != "" {
		return differ(fmt.Sprint(err), r.DriverError)
	}
	return compareError(err, r.Error)
}

func (p *replay) session(r record) querier {
	name := cmp.Or(r.Conn, "default of "+*r.User)
	if p.conns[name] == nil {
		must(p.t, p.connect(record{User: r.User, Conn: name, Connect: &connectOptions{Params: "interpolateParams=true"}}))
	}
	return p.conns[name]
}

// parserWording is where the real parser's generator chooses the place and the words.
var (
	parserWording = regexp.MustCompile(`(?s)^Getting syntax error at .*(Unexpected input|No viable statement).*`)
	similarNames  = regexp.MustCompile(`\{[^{}]*\}(\.?)$`)
)

func normalizeError(text string) string {
	if strings.Contains(text, "the most similar variables") {
		return similarNames.ReplaceAllString(text, "$1")
	}
	return parserWording.ReplaceAllString(text, "Getting syntax error at")
}

func compareError(err error, recorded []any) error {
	got, want := "no error", "no error"
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		got = fmt.Sprintf("%d %s %s", refusal.Number, refusal.SQLState[:], normalizeError(refusal.Message))
	} else if err != nil {
		got = err.Error()
	}
	if recorded != nil {
		want = fmt.Sprintf("%s %s %s", recorded[0], recorded[1], normalizeError(recorded[2].(string)))
	}
	return differ(got, want)
}

func (p *replay) statement(r record) error {
	text := expand(r.SQLRepeat)
	if r.SQL != nil {
		text = *r.SQL
	}
	for i, arg := range r.Args {
		if encoded, isBytes := arg.(map[string]any); isBytes {
			r.Args[i], _ = hex.DecodeString(encoded["bytes"].(string))
		}
	}
	sets, err := query(p.session(r), text, r.Args...)
	want := r.Results
	if want == nil {
		want = []answer{r.answer}
	}
	if err := compareError(err, want[len(want)-1].Error); err != nil {
		return err
	}
	if r.Mock == "rows" && r.Columns == nil {
		return nil
	}
	// The driver does not show an OK that stands among several results.
	sets = slices.DeleteFunc(sets, func(s resultSet) bool { return s.columns == nil })
	want = slices.DeleteFunc(want, func(a answer) bool { return a.Columns == nil })
	if len(sets) != len(want) {
		return fmt.Errorf("got %d result sets, want %d", len(sets), len(want))
	}
	for i := range want {
		if err := compareSet(sets[i], want[i], r.Mock != "rows"); err != nil {
			return err
		}
	}
	return nil
}

// driverTypes maps wire types to the driver's names for them.
var driverTypes = map[string]string{"TINY": "TINYINT", "SHORT": "SMALLINT", "LONG": "INT", "LONGLONG": "BIGINT", "NEWDECIMAL": "DECIMAL",
	"STRING": "CHAR", "VAR_STRING": "VARCHAR", "BLOB": "TEXT"}

func compareSet(got resultSet, want answer, withRows bool) error {
	types := slices.Repeat([]string{"VARCHAR"}, len(want.Columns))
	for i, name := range want.Types {
		types[i] = cmp.Or(driverTypes[name], name)
	}
	if err := differ(fmt.Sprint(got.columns, got.types), fmt.Sprint(want.Columns, types)); err != nil || !withRows {
		return err
	}
	return compareRows(want.Columns, got.rows, want.Rows)
}

var (
	// varying names the columns that differ between two runs of the real front end.
	varying = strings.Fields(`JobId IndexId OriginIndexId SchemaVersion TransactionId PartitionId VersionEpoch Id LoadId TxnId table_id
		@@version_comment TrackingSQL TrackingURL NumLoadBytes create_time update_time`)
	clockTime = regexp.MustCompile(`^20\d\d-\d\d-\d\d \d\d:\d\d:\d\d$`)
)

func normalizeCell(column, text string) string {
	switch {
	case slices.Contains(varying, column):
		return "?"
	case column == "ErrorMsg" && text == "NULL": // the leader and a follower differ in this
		return ""
	case clockTime.MatchString(text):
		return "a time"
	}
	return text
}

func compareRows(columns []string, got [][]*string, want [][]any) error {
	lines := func(count int, cell func(row, column int) string) string {
		var all []string
		for row := range count {
			line := ""
			for i, column := range columns {
				line += normalizeCell(column, cell(row, i)) + "|"
			}
			all = append(all, line)
		}
		if columns[0] == "UserIdentity" || columns[0] == "db" {
			slices.Sort(all)
		}
		return strings.Join(all, "\n")
	}
	a := lines(len(got), func(row, i int) string { return show(got[row][i]) })
	b := lines(len(want), func(row, i int) string { return fmt.Sprint(cmp.Or(want[row][i], "NULL")) })
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return differ(a[max(same-60, 0):], b[max(same-60, 0):])
}

// viewColumns maps the fields that the front end hands to a back end to what a client selects.
var viewColumns = map[string]string{
	"db": "SCHEMA_NAME", "columnName": "COLUMN_NAME", "dataType": "DATA_TYPE", "columnTypeStr": "COLUMN_TYPE", "columnKey": "COLUMN_KEY",
	"allowNull": "IS_NULLABLE = 'YES'", "columnDefault": "COLUMN_DEFAULT", "columnLength": "COLUMN_SIZE", "columnPrecision": "NUMERIC_PRECISION",
	"columnScale": "NUMERIC_SCALE", "comment": "COLUMN_COMMENT", "version": "ifnull(VERSION, -1)", "max_data_length": "ifnull(MAX_DATA_LENGTH, -1)",
	"index_length": "ifnull(INDEX_LENGTH, -1)", "data_free": "ifnull(DATA_FREE, -1)", "auto_increment": "ifnull(AUTO_INCREMENT, -1)",
	"check_time": "ifnull(CHECK_TIME, 0)", "checksum": "ifnull(CHECKSUM, -1)",
}

func (p *replay) catalogView(r record) error {
	var selected []string
	for _, field := range r.Columns {
		selected = append(selected, cmp.Or(viewColumns[field], field))
	}
	text := "SELECT " + strings.Join(selected, ", ") + " FROM information_schema." + r.View
	if r.Table != "" {
		text += fmt.Sprintf(" WHERE TABLE_SCHEMA = '%s' AND TABLE_NAME = '%s'", r.DB, r.Table)
	}
	sets, err := query(p.session(r), text)
	if err != nil {
		return err
	}
	return compareRows(r.Columns, sets[0].rows, r.Rows)
}
